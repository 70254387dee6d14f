"""What the pre-commit tool, or prek, means by running a hook. It says so only through its variables."""

import os
from collections.abc import Mapping

from repolaw.model.errors import RepolawError
from repolaw.model.rulings import Report
from repolaw.queries.check import CheckQuery, check, for_the_owner, narrowed
from repolaw.queries.gate import open_gate
from repolaw.queries.joining import joined
from repolaw.queries.workspace import Workspace
from repolaw.repo.changes import Change
from repolaw.repo.git import Git


def check_outside_a_commit(workspace: Workspace, query: CheckQuery) -> Report:
    """For `pre-commit run`. A hook cannot tell `--all-files` from a plain run, so both get the whole repository."""
    if commits := _range(workspace.environment.variables):
        gate = open_gate(narrowed(workspace, query), commits, None, query.actor, query.facts)
        if not gate.is_empty:
            report = gate._replace(defers_pull_request=True).check(everything=query.everything)
            return for_the_owner(report, gate.context(workspace), query)

    report = check(workspace, query._replace(staged=False))
    git = workspace.git()
    if Change.between(git, git.resolve("HEAD"), None).paths:
        return joined(report, check(workspace, query))
    return report


def _range(variables: Mapping[str, str]) -> str | None:
    start = variables.get("PRE_COMMIT_FROM_REF")
    if not start:
        return None
    return f"{start}...{variables.get('PRE_COMMIT_TO_REF', '')}"


def message_file(git: Git, name: str) -> str:
    """The file that git gave `commit-msg`. pre-commit withholds its name if a top-level `files:` does not match it."""
    if name:
        return os.path.join(git.top, name)  # where pre-commit runs, whatever `-C` says
    variables = git.environment.variables
    if "GIT_INDEX_FILE" not in variables:
        raise RepolawError("--message needs a file", "let the top-level `files:` match the file's name")
    if any(name.startswith("GITHEAD_") for name in variables):
        return git.path("MERGE_MSG")
    return git.path("COMMIT_EDITMSG")
