# Norms from the agent guides of ten projects. Each rule is for its own project, which `source` names.
version: 1
tables:
  works_for: [[ada, acme], [lin, acme], [kim, bolt]]  # made up: a team keeps its own
