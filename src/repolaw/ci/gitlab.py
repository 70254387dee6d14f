"""The gate in GitLab CI."""

from contextlib import suppress

from repolaw.ci.gitlab_api import GitLab
from repolaw.ci.job import Job, Judged
from repolaw.model.errors import RepolawError
from repolaw.queries.joining import joined

# The token stays in its variable, and so out of the list of processes.
_JOB_TOKEN = 'credential.helper=!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'


def run(job: Job) -> int:
    """The exit code. Outside a merge request it checks the repository, which gives the widget a report to compare."""
    job.variable("CI_PIPELINE_SOURCE")  # raises outside a pipeline
    if job.environment.variables.get("CI_MERGE_REQUEST_IID"):
        judged = _judge_merge_request(job)
        _write_reports(job, judged)
    else:
        judged = job.judge_repository()
        judged.renderer.write(judged.report, job.outputs)
    job.log(judged.render("text"))
    return judged.report.exit_code(job.fail_on)


def _judge_merge_request(job: Job) -> Judged:
    base, head = _fetch(job)
    gitlab = GitLab(job)
    record = gitlab.request()
    if record:
        record["trialCommit"] = head
    if record and record.get("approved_by"):
        names = job.owners_named("gitlab", base, head, _is_no_email_address)
        record["teams"] = gitlab.teams(names)
    return job.judge_merge(base, head, record)


def _is_no_email_address(owner: str) -> bool:
    """A role's name starts with `@`."""
    return "@" not in owner.removeprefix("@")


def _fetch(job: Job) -> tuple[str, str]:
    """The base and what is merged into it. In a fork's pipeline `origin` is the fork, whose branches may be stale."""
    variables = job.environment.variables
    git = job.git
    target = job.variable("CI_MERGE_REQUEST_PROJECT_URL") + ".git"
    if job.variable("CI_MERGE_REQUEST_PROJECT_ID") == job.variable("CI_PROJECT_ID"):
        target = "origin"
    source = variables.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")  # set where HEAD is a merged result

    if source and variables.get("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train":
        ahead = job.variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        git.fetch_commits(target, [ahead, source], setting=_JOB_TOKEN)
        return ahead, job.variable("CI_COMMIT_SHA")
    branch = job.variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
    base = f"refs/remotes/target/{branch}"
    git.fetch(target, [f"+refs/heads/{branch}:{base}"], setting=_JOB_TOKEN)
    return base, source or job.variable("CI_COMMIT_SHA")


def _write_reports(job: Job, judged: Judged) -> None:
    """The widget calls a finding fixed if it is in the target's report and not in this one, so old ones are added."""
    renderer = judged.renderer
    renderer.write(judged.report, [output for output in job.outputs if output.format != "gitlab"])
    if for_the_widget := [output for output in job.outputs if output.format == "gitlab"]:
        report = judged.report
        with suppress(RepolawError):  # the change deletes the policy, for one
            report = joined(job.judge_repository().report, report)
        renderer.write(report, for_the_widget)
