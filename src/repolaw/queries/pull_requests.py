"""What a pull request's reviews and checks say of the commit that is judged."""

import re
from collections.abc import Mapping

from repolaw.model.pull_requests import Check, PullRequest, Review
from repolaw.repo import merging
from repolaw.repo.git import Git


def as_judged(pull_request: PullRequest, git: Git, base: str, tip: str) -> PullRequest:
    values = {**pull_request.values, "tip": tip}
    if (pull_request.values.get("tip") or tip) != tip:
        values.pop("checks", None)  # they are another commit's
    if "checks" in values:
        own = _own_jobs(values["checks"], git.environment.variables)
        values["checks"] = [check for check in values["checks"] if check not in own]
    return pull_request._replace(values=values, reviews=_carried_forward(pull_request.reviews, git, base, tip))


def _carried_forward(reviews: dict[str, Review], git: Git, base: str, tip: str) -> dict[str, Review]:
    """A review of the same work, from before the base was merged in, is a review of the tip."""
    if all(review.commit in (tip, None) for review in reviews.values()):
        return reviews
    earlier = set(merging.same_work(git, tip, base))
    carried = {who: review._replace(commit=tip) for who, review in reviews.items() if review.commit in earlier}
    return reviews | carried


def _own_jobs(checks: list[Check], variables: Mapping[str, str]) -> list[Check]:
    """The gate cannot wait for itself. GitHub tells a job its id, and not the name that its check has."""
    if job := variables.get("CI_JOB_NAME"):
        return [check for check in checks if check.name == job]
    job = variables.get("GITHUB_JOB")
    if not job:
        return []
    workflow = variables.get("GITHUB_WORKFLOW")
    near = [check for check in checks if not workflow or check.workflow in ("", workflow)]
    if named := [check for check in near if check.name == job]:
        return named
    pending = [check for check in near if check.state == "pending"]
    in_matrix_or_called = rf"(.* / )?{re.escape(job)}( \(.*\))?"
    if named := [check for check in pending if re.fullmatch(in_matrix_or_called, check.name)]:
        return named
    this_run = f"/actions/runs/{variables.get('GITHUB_RUN_ID')}/"
    running = [check for check in pending if this_run in check.url]
    if len(running) == 1:
        return running
    return []
