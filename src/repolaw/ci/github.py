"""The gate in GitHub Actions: as the job's own result, or as a commit status that any event may renew."""

import gc
import re
from contextlib import suppress

from repolaw.ci.github_api import GitHub, Status
from repolaw.ci.github_events import Candidate, Event
from repolaw.ci.job import Job, Judged, Record, pull_request_in
from repolaw.ci.rest import ApiError
from repolaw.formats.records import required_text
from repolaw.model.errors import RepolawError
from repolaw.report import items

_ROUNDS = 3
_DESCRIPTION_CHARACTERS = 140
_BEYOND_THREE_BYTES = "[^\0-\uffff]"  # GitHub refuses these in a description
_STATES = ("success", "failure", "error")


def run(job: Job, status_name: str) -> int:
    """The exit code. With a status, the job succeeds if it has set that, whatever the verdict."""
    event = Event(job.variable("GITHUB_EVENT_PATH"))
    if status_name:
        _renew_statuses(job, GitHub(job, status_name), event)
        return 0
    if candidate := event.own_candidate():
        github = GitHub(job, status_name)
        judged = _judge(job, github, candidate, github.request(candidate.numbers[0]))
    else:
        judged = job.judge_repository()
    _publish(job, judged, "github")
    return judged.report.exit_code(job.fail_on)


def _renew_statuses(job: Job, github: GitHub, event: Event) -> None:
    candidates = event.queued() or event.among(github.open_requests())
    if not candidates:
        job.log("The event concerns no open pull request.\n")
    for candidate in candidates:
        gc.collect()  # the command line turns collection off, and each judgement leaves its views behind
        try:
            _renew_status(job, github, candidate)
        except ApiError as error:
            with suppress(ApiError):  # an earlier success must not outlive what it rested on
                github.set_status(candidate.commit, _status("error", error.message))
            raise


def _renew_status(job: Job, github: GitHub, candidate: Candidate) -> None:
    """Runs overlap, and an older one may write last. So each looks again, and repeats if it was overtaken."""
    records = list(map(github.request, candidate.numbers))
    for _ in range(_ROUNDS):
        statuses = [_verdict(job, github, candidate, record) for record in records]
        github.set_status(candidate.commit, max(statuses, key=lambda status: _STATES.index(status.state)))
        judged = list(map(_substance, records))
        records = list(map(github.request, candidate.numbers))
        if list(map(_substance, records)) == judged:
            return


def _substance(record: Record) -> object:
    """All that a verdict rests on, except the age, which changes by itself."""
    request = pull_request_in(record)
    return request.reviews, request.values | {"age": None}


def _verdict(job: Job, github: GitHub, candidate: Candidate, record: Record) -> Status:
    name = f"#{record['number']}"
    job.log(f"{name} at {candidate.commit}\n")
    try:
        judged = _judge(job, github, candidate, record)
    except ApiError:
        raise
    except RepolawError as error:
        job.log(items.inert(str(error)))
        return _status("error", f"{name}: {error.message}")
    _publish(job, judged, "text")

    found = items.items(judged.report)
    if judged.report.exit_code(job.fail_on) == 0:
        return _status("success", items.summary(judged.report, found))
    failures = [f"{item.label}: {item.message}" for item in found if item.fails]
    first, *others = failures or [judged.report.verdict]
    if others:
        return _status("failure", f"{name} has {len(others) + 1} findings. {first}")
    return _status("failure", f"{name}: {first}")


def _status(state: str, description: str) -> Status:
    description = re.sub(_BEYOND_THREE_BYTES, "?", items.safe(items.prose(description)))
    if len(description) > _DESCRIPTION_CHARACTERS:
        description = description[: _DESCRIPTION_CHARACTERS - 1] + "…"
    return Status(state, description)


def _judge(job: Job, github: GitHub, candidate: Candidate, record: Record) -> Judged:
    git = job.git
    if candidate.queued_on:
        base = candidate.queued_on
        git.fetch_commits("origin", [base, candidate.commit, required_text(record, "head.sha")])
        record = record | {"trialCommit": candidate.commit}
    else:
        branch = required_text(record, "base.ref")
        base = f"refs/remotes/origin/{branch}"
        if not git.resolve(base):
            git.fetch("origin", [f"+refs/heads/{branch}:{base}"])
        git.fetch_commits("origin", [candidate.commit])
    if record["reviews"]:
        names = job.owners_named("github", base, candidate.commit, lambda name: "/" in name)
        record = record | {"teams": github.teams(names)}
    return job.judge_merge(base, candidate.commit, record)


def _publish(job: Job, judged: Judged, format: str) -> None:
    job.log(judged.render(format))
    judged.renderer.write(judged.report, job.outputs)
    if path := job.environment.variables.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as summary:
            summary.write(judged.render("markdown"))
