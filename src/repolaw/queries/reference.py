"""The exhaustive way to judge: every file, every action by itself, every rule, and nothing reused.

It is slow and plain on purpose. Tests hold each quicker way to it, and a change to the difference of two such checks.
"""

from collections import Counter

from repolaw.actions import files
from repolaw.evaluate.judging import Case, judge
from repolaw.model.rules import Finding
from repolaw.queries.workspace import Workspace
from repolaw.store.cache import Cache


def findings(root: str) -> Counter[Finding]:
    """The findings and gaps in a folder, by its own policy, but for those that an exception or the baseline excuses."""
    workspace = Workspace(root, Cache(root, enabled=False))
    scene = workspace.scene("check")
    actions = [files.REPO, *files.keeps(scene.view, scene.snapshot.files)]
    solved = judge(Case(workspace.program, actions, scene, exhaustive=True))
    return Counter(finding for _, finding in solved.findings())
