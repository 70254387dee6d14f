template: use-instead
about: An agent must run one command in place of others. For functions and packages, see banned-call and banned-import.
parameters:
  use: {about: The command to run., example: uv run pytest}
  instead_of: {type: subcommands, about: The leading words of those not to run., example: [pytest, python -m pytest]}
forbid: run
target: ${instead_of}
unless:
  # The two may be spellings of one command, as `docker compose` and `docker-compose` are. Then the spelling decides.
  - command.is(${use}) and count(New where New == ${use} and command.matches('^(\S*/)?${New}( |$)')) > 0
  - command.is(${use}) and count(Old where Old == ${instead_of} and command.matches('^(\S*/)?${Old}( |$)')) == 0
  - command.via(${use})
  - command.matches('^\S+ --(help|version)$')
  # `uv run pytest` runs `pytest` through `uv run`, whatever options stand between the two.
  - >-
    count(Runner where New == ${use} and Old == ${instead_of}
    and New =~ '^(?P<Runner>.+?) ${Old}( |$)' and command.via(Runner) and not command.via("${Runner} run")) > 0
message: this repository uses ${use} instead of ${instead_of}
remedy: Run ${use}.
examples:
  - {action: shell pytest -q, verdict: forbidden}
  - {action: shell cd api && CI=1 .venv/bin/pytest, verdict: forbidden}
  - {action: shell python3 -m pytest tests, verdict: forbidden}
  - {action: shell poetry run pytest, verdict: forbidden}
  - {action: shell uv run pytest -q, verdict: permitted}
  - {action: shell uv run --with httpx pytest, verdict: permitted}
  - {name: only mentioned, action: shell grep pytest pyproject.toml, verdict: permitted}
  - {name: only asked about, action: shell pytest --version, verdict: permitted}
