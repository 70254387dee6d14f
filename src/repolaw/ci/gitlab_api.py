"""What the gate reads from GitLab. A job's own token reads the merge request and its notes, and nothing else."""

from contextlib import suppress

from repolaw.ci.job import Job, Record
from repolaw.ci.rest import Api, RefusedError, segment
from repolaw.formats.records import required_text

_ACCESS_LEVELS = {"@developer": 30, "@maintainer": 40, "@owner": 50}
_HINT = "set GITLAB_TOKEN to a token with the scope `read_api`"


class GitLab:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._project = f"projects/{job.variable('CI_MERGE_REQUEST_PROJECT_ID')}"
        self._request = f"{self._project}/merge_requests/{job.variable('CI_MERGE_REQUEST_IID')}"
        url = job.variable("CI_API_V4_URL")
        self._token = job.environment.variables.get("GITLAB_TOKEN")
        if self._token:
            self._api = Api(url, {"PRIVATE-TOKEN": self._token})
            return
        self._api = Api(url, {"JOB-TOKEN": job.variable("CI_JOB_TOKEN")})
        if not self._api.allows(self._request):  # a fork's token may be refused where a stranger is not
            self._api = Api(url, {})

    def request(self) -> Record | None:
        """With its approvals, notes and jobs. What the token may not read is left out, and so undecided."""
        try:
            record = self._api.get(self._request)
        except RefusedError as error:
            if self._token:
                raise RefusedError(error.message, f"{_HINT}, which has not expired") from None
            self._job.log(f"The merge request could not be read, so the `pr.` facts are undecided: {_HINT}.\n")
            return None

        job = self._job
        lists = {
            "versions": f"{self._request}/versions",
            "reviewers": f"{self._request}/reviewers",
            "notes": f"{self._request}/notes",
            "jobs": f"projects/{job.variable('CI_PROJECT_ID')}/pipelines/{job.variable('CI_PIPELINE_ID')}/jobs",
        }
        found: Record = {}
        for key, path in lists.items():
            with suppress(RefusedError):
                found[key] = self._api.pages(path)
        with suppress(RefusedError):
            found["approved_by"] = self._api.get(f"{self._request}/approvals").get("approved_by")
        if unread := [key for key in (*lists, "approved_by") if key not in found]:
            job.log(f"Not read of the merge request: {', '.join(unread)}. If a rule needs them, {_HINT}.\n")
        return record | {"versions": None} | found  # without versions, an approval may be of any commit

    def teams(self, names: list[str]) -> dict[str, list[str]]:
        """As in GitLab, a group or a role stands for its direct members alone. A user's name finds no group."""
        found = {}
        for name in names:
            with suppress(RefusedError):
                found[f"@{name}"] = [required_text(member, "username") for member in self._members(name)]
        return found

    def _members(self, name: str) -> list[Record]:
        if level := _ACCESS_LEVELS.get(name.casefold()):
            members = self._api.pages(f"{self._project}/members")
            return [member for member in members if member.get("access_level") == level]
        return self._api.pages(f"groups/{segment(name)}/members")
