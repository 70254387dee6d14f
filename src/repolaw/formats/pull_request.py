"""The file that `--pr` names, from either forge."""

import json
from typing import Any

from repolaw.formats import github_pull_request, gitlab_merge_request, records
from repolaw.model.errors import RepolawError
from repolaw.model.pull_requests import PullRequest
from repolaw.model.values import decode, now, parse_date

_HINT = (
    f"give a pull_request event file, the output of `gh pr view --json {github_pull_request.FIELDS}`, "
    "or GitLab's merge request followed by its approvals"
)


def parse(name: str, content: bytes) -> PullRequest:
    """The name is used only in the error."""
    try:
        return _pull_request(_joined_objects(decode(content, "strict")))
    except (ValueError, OverflowError, RecursionError) as error:
        raise RepolawError(f"{name} is not a pull request file: {error}", _HINT) from None


def _joined_objects(text: str) -> dict[str, Any]:
    """Several answers of an API may follow each other in one file."""
    joined: dict[str, Any] = {}
    text = text.strip()
    while text:
        document, end = json.JSONDecoder().raw_decode(text)
        if not isinstance(document, dict):
            raise ValueError("it holds something other than a JSON object")
        for key in ("iid", "number"):
            if key in document and joined.get(key, document[key]) != document[key]:
                raise ValueError(f"it holds parts of two, {joined[key]} and {document[key]}")
        joined = document | joined
        text = text[end:].lstrip()
    return joined


def _pull_request(document: dict[str, Any]) -> PullRequest:
    if gitlab_merge_request.is_merge_request(document):
        request = gitlab_merge_request.read(document)
    else:
        request = github_pull_request.read(document)
    values = request.values
    if "body" in values:
        body = values["body"] or ""
        values["body"] = body.replace("\r\n", "\n")
    if "created" in values:
        values["age"] = now() - _date(values["created"])
    return request._replace(teams=_teams(document))


def _date(text: str) -> int:
    minutes = parse_date(text)
    if minutes is None:
        raise ValueError(f"`{text}` is not a date")
    return minutes


def _teams(document: dict[str, Any]) -> dict[str, list[str]]:
    teams = records.find(document, dict, "teams")
    if not isinstance(teams, dict):
        return {}
    for name, logins in teams.items():
        if not isinstance(logins, list) or not all(isinstance(login, str) for login in logins):
            raise ValueError(f"the team `{name}` is not a list of logins")
    return {name.removeprefix("@").casefold(): logins for name, logins in teams.items()}
