"""What a job of the gate does on any forge."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from repolaw.api.repository import Repository
from repolaw.facts.owners import read_owners
from repolaw.formats import pull_request
from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.model.pull_requests import Forge, PullRequest
from repolaw.model.rulings import Report
from repolaw.queries.check import CheckQuery, check
from repolaw.repo.changes import Change
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Stored
from repolaw.report.outputs import Output, Renderer
from repolaw.system.environment import Environment

Record = dict[str, Any]  # a pull request, as `--pr` takes it


def pull_request_in(record: Record) -> PullRequest:
    return pull_request.parse("the API's answer", json.dumps(record).encode())


class Judged(NamedTuple):
    report: Report
    renderer: Renderer

    def render(self, format: str) -> str:
        return self.renderer.render(self.report, format)


class Job(NamedTuple):
    environment: Environment
    fail_on: str
    outputs: Sequence[Output]
    log: Callable[[str], None]

    def variable(self, name: str) -> str:
        if value := self.environment.variables.get(name):
            return value
        hint = "`repolaw ci` is for a job on the forge; elsewhere, use `check --base`"
        raise RepolawError(f"{name} is not set", hint)

    @property
    def git(self) -> Git:
        if git := Git.at(self.environment.folder, self.environment):
            return git
        raise RepolawError(f"{self.environment.folder} is not in a git repository", "check the repository out first")

    def judge_repository(self) -> Judged:
        repository = Repository.open(self.environment.folder)
        every_gap = any(output.format == "json" for output in self.outputs)
        return Judged(repository.check(every_gap=every_gap), Renderer(repository))

    def judge_merge(self, base: str, head: str, record: Record | None) -> Judged:
        """From git's objects alone: nothing of the change is checked out or run."""
        commits = f"{base}...{head}"
        query = CheckQuery(base=commits)
        if record is not None:
            query = query._replace(pull_request=pull_request_in(record))
        repository = Repository.open_for_merge(self.environment.folder, commits)
        with repository.workspace() as workspace:
            return Judged(check(workspace, query), Renderer(repository))

    def owners_named(self, forge: Forge, base: str, head: str, may_be_a_team: Callable[[str], bool]) -> list[str]:
        """The teams in the base's CODEOWNERS. Of too many, those that own what the change touches."""
        git = self.git
        owners = read_owners(Stored(git, base), forge)
        names: set[str] = set()
        for line in owners.lines:
            names.update(filter(may_be_a_team, line.owners))
        if len(names) > limits.TEAMS_FETCHED:
            change = Change.between(git, git.line("merge-base", base, head), head)
            names &= {name for path in change.paths for name in owners.of_path(path)}
        return sorted(names)
