"""`repolaw ci`."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from repolaw.cli import checking, console, options
from repolaw.model.errors import RepolawError
from repolaw.report import outputs

if TYPE_CHECKING:
    from repolaw.ci.job import Job

app = typer.Typer(no_args_is_help=True, help="Check the pull request of a CI job.", rich_markup_mode=None)

Status = Annotated[
    str, typer.Option(metavar="NAME", help="Report the verdict as a commit status with this name.", show_default=False)
]


@app.command()
def github(status: Status = "", fail_on: options.FailOn = "undetermined", files: options.Outputs = None) -> None:
    """Check the pull request that started this GitHub workflow."""
    from repolaw.ci import github

    _run(lambda job: github.run(job, status), fail_on, files)


@app.command()
def gitlab(fail_on: options.FailOn = "undetermined", files: options.Outputs = None) -> None:
    """Check this GitLab pipeline's merge request, or else the repository."""
    from repolaw.ci import gitlab

    _run(gitlab.run, fail_on, files)


def _run(work: "Callable[[Job], int]", fail_on: str, files: list[str] | None) -> NoReturn:
    from repolaw.ci.job import Job
    from repolaw.formats.records import FieldError

    console.one_of("--fail-on", fail_on, checking.FAIL_ON)
    with console.environment() as environment:
        try:
            code = work(Job(environment, fail_on, outputs.read_options(files or ()), _log))
        except FieldError as error:
            raise RepolawError(f"the event or an answer of the API is not as documented: {error}") from None
    console.finish("", code)


def _log(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()
