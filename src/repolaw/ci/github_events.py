"""Which pull requests, or which entry of the merge queue, an event of GitHub Actions is about."""

import json
import re
from typing import Any, NamedTuple

from repolaw.formats import records
from repolaw.formats.records import required_text, text
from repolaw.model.errors import RepolawError

_QUEUE_BRANCH = r"(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d+)-([0-9a-f]{40,64})"
# pull_request_target's run may have the base as its `head_sha`.
_COMMITS = ("workflow_run.head_sha", "workflow_run.head_commit.id", "check_run.head_sha", "check_suite.head_sha", "sha")


class Candidate(NamedTuple):
    """A commit that is judged, and gets the status."""

    commit: str
    numbers: tuple[int, ...]  # the pull requests that it is the head of, or that it queues
    queued_on: str | None = None  # the base's tip, or the entry ahead of it


class Event:
    def __init__(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                self._payload = json.load(file)
        except (OSError, ValueError) as error:
            raise RepolawError(f"the event file {path} cannot be read: {error}") from None

    def own_candidate(self) -> Candidate | None:
        """The commit that GitHub shows this job's own result on."""
        if text(self._payload, "merge_group.head_ref"):
            group = self._payload["merge_group"]
            return _queued(group["head_ref"], required_text(group, "head_sha"), text(group, "base_sha"))
        if number := self._number("pull_request.number"):
            return Candidate(required_text(self._payload, "pull_request.head.sha"), (number,))
        return None

    def queued(self) -> list[Candidate]:
        if text(self._payload, "workflow_run.event") == "merge_group":
            run = self._payload["workflow_run"]
            return [_queued(required_text(run, "head_branch"), required_text(run, "head_sha"))]
        candidate = self.own_candidate()
        if candidate and candidate.queued_on:
            return [candidate]
        return []

    def among(self, open_requests: list[dict[str, Any]]) -> list[Candidate]:
        """A status belongs to a commit, so the pull requests that share a head are judged together."""
        numbers: dict[str, list[int]] = {}
        for request in open_requests:
            numbers.setdefault(required_text(request, "head.sha"), []).append(request["number"])
        heads = {required_text(request, "head.sha") for request in self._concerned(open_requests)}
        return [Candidate(head, tuple(sorted(found))) for head, found in numbers.items() if head in heads]

    def _concerned(self, open_requests: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """An event about nothing in particular, such as a schedule, concerns them all."""
        if number := self._number("pull_request.number", "issue.number"):
            return [request for request in open_requests if request["number"] == number]
        commits = {text(self._payload, place) for place in _COMMITS} - {""}
        if not commits:
            return open_requests
        found = [request for request in open_requests if text(request, "head.sha") in commits]
        if not found and text(self._payload, "workflow_run.event").startswith("pull_request"):
            branch = text(self._payload, "workflow_run.head_branch")
            return [request for request in open_requests if text(request, "head.ref") == branch]
        return found

    def _number(self, *places: str) -> int | None:
        number = records.find(self._payload, int, *places)
        return number if isinstance(number, int) else None


def _queued(branch: str, commit: str, base: str = "") -> Candidate:
    """Only the branch's name says which pull request it is."""
    name = re.fullmatch(_QUEUE_BRANCH, branch)
    if not name:
        raise RepolawError(f"the merge queue's branch `{branch}` does not name a pull request")
    return Candidate(commit, (int(name[1]),), base or name[2])
