"""What the gate reads from GitHub, and the commit status that it writes."""

from contextlib import suppress
from typing import Any, NamedTuple

from repolaw.ci.job import Job, Record
from repolaw.ci.rest import Api, RefusedError, segment
from repolaw.formats.records import required_text, text


class Status(NamedTuple):
    state: str
    description: str


class GitHub:
    def __init__(self, job: Job, status_name: str) -> None:
        self._job = job
        self._status_name = status_name
        token = job.environment.variables.get("GH_TOKEN") or job.variable("GITHUB_TOKEN")
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}
        self._api = Api(job.variable("GITHUB_API_URL"), headers)
        self._repository = f"repos/{job.variable('GITHUB_REPOSITORY')}"
        self._can_push: dict[str, bool | None] = {}
        self._members: dict[str, list[str] | None] = {}
        self._shows_teams: dict[str, bool] = {}

    def open_requests(self) -> list[Record]:
        """The endpoint that finds them by commit leaves out those from forks."""
        return self._api.pages(f"{self._repository}/pulls?state=open")

    def request(self, number: int) -> Record:
        """With its reviews, comments and checks. What the token may not read is left out, and so undecided."""
        record = self._api.get(f"{self._repository}/pulls/{number}")
        reviews = self._api.pages(f"{self._repository}/pulls/{number}/reviews")
        record["reviews"] = list(map(self._with_access, reviews))
        record["comments"] = self._api.pages(f"{self._repository}/issues/{number}/comments")
        try:
            record["statusCheckRollup"] = self._checks(required_text(record, "head.sha"))
        except RefusedError as error:
            self._job.log(f"The checks need the permissions `checks`, `statuses` and `actions`: {error}\n")
        return record

    def _with_access(self, review: Record) -> Record:
        login = text(review, "user.login")
        if not login or text(review, "state").lower() not in ("approved", "changes_requested"):
            return review
        if login not in self._can_push:
            self._can_push[login] = self._has_write_access(login)
        return review | {"authorCanPushToRepository": self._can_push[login]}

    def _has_write_access(self, login: str) -> bool | None:
        """This counts access through teams and through a private membership. It does not know apps."""
        if not login.endswith("[bot]"):
            with suppress(RefusedError):
                answer = self._api.get(f"{self._repository}/collaborators/{segment(login)}/permission")
                return required_text(answer, "permission") in ("admin", "write")
        return None

    def _checks(self, commit: str) -> list[dict[str, Any]]:
        """As `gh` prints them, without the gate's own status."""
        runs = self._api.pages(f"{self._repository}/actions/runs?head_sha={commit}", "workflow_runs")
        workflows = {run.get("check_suite_id"): run.get("name") for run in runs}
        found = []
        for check in self._api.pages(f"{self._repository}/commits/{commit}/check-runs", "check_runs"):
            suite = check.get("check_suite") or {}
            entry = {
                "name": check.get("name"),
                "workflowName": workflows.get(suite.get("id")),
                "conclusion": check.get("conclusion"),
                "startedAt": check.get("started_at"),
                "detailsUrl": check.get("details_url"),
            }
            found.append(entry)
        return found + [status for status in self._statuses(commit) if not self._is_own(status)]

    def _statuses(self, commit: str) -> list[Record]:
        return self._api.pages(f"{self._repository}/commits/{commit}/status", "statuses")

    def _is_own(self, status: Record) -> bool:
        return text(status, "context").casefold() == self._status_name.casefold()

    def teams(self, names: list[str]) -> dict[str, list[str]]:
        """Those whose members the token may read. The workflow's own token may read none."""
        found = {}
        for name in names:
            if name not in self._members:
                organisation, _, team = name.partition("/")
                self._members[name] = self._members_of(organisation, team)
            logins = self._members[name]
            if logins is not None:
                found[name] = logins
        return found

    def _members_of(self, organisation: str, team: str) -> list[str] | None:
        teams = f"orgs/{segment(organisation)}/teams"
        if organisation not in self._shows_teams:
            self._shows_teams[organisation] = self._api.allows(f"{teams}?per_page=1")
        if self._shows_teams[organisation]:
            with suppress(RefusedError):
                return [required_text(user, "login") for user in self._api.pages(f"{teams}/{segment(team)}/members")]
        return None

    def set_status(self, commit: str, status: Status) -> None:
        """Only if it differs, because a commit can take no more than 1,000."""
        for old in filter(self._is_own, self._statuses(commit)):
            if Status(text(old, "state"), text(old, "description")) == status:
                return
        job = self._job
        run = f"{job.variable('GITHUB_REPOSITORY')}/actions/runs/{job.variable('GITHUB_RUN_ID')}"
        body = {"context": self._status_name, "target_url": f"{job.variable('GITHUB_SERVER_URL')}/{run}"}
        try:
            self._api.post(f"{self._repository}/statuses/{commit}", body | status._asdict())
        except RefusedError as error:
            raise RefusedError(error.message, "the workflow needs the permission `statuses: write`") from None
