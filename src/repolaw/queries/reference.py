"""The exhaustive way to judge: every file, every action by itself, every rule, and nothing reused.

It is slow and plain on purpose. Tests hold each quicker way to it, and a change to the difference of two such checks.
"""

from collections import Counter

from repolaw.actions import files
from repolaw.evaluate.judging import evaluate
from repolaw.evaluate.request import Request
from repolaw.model.rules import Finding
from repolaw.queries.workspace import load_workspace
from repolaw.store.cache import Cache
from repolaw.system.environment import Environment


def findings(root: str, environment: Environment) -> Counter[Finding]:
    """The findings and gaps in a folder, by its own policy, but for those that an exception or the baseline excuses."""
    workspace = load_workspace(root, environment, Cache(root, environment, enabled=False))
    context = workspace.context("check")
    trees = [files.REPO, *files.keeps(context.view, context.snapshot.files)]
    evaluation = evaluate(Request(workspace.program, trees, context, is_exhaustive=True))
    return Counter(finding for _, finding in evaluation.findings())
