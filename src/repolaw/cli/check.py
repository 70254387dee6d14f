"""`repolaw check`."""

import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from repolaw.api.repository import Repository
from repolaw.cli import options, progress
from repolaw.model.errors import RepolawError
from repolaw.model.rulings import Report
from repolaw.model.values import decode

FORMATS = ("text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html")


def check(
    paths: Annotated[list[str] | None, typer.Argument(help="Only these files and folders.", show_default=False)] = None,
    staged: Annotated[bool, typer.Option("--staged", help="The commit being made, read from the index.")] = False,
    message: options.Message = None,
    push: Annotated[
        bool, typer.Option("--push", help="What git gives `pre-push`; the argument is the remote.")
    ] = False,
    base: Annotated[str | None, typer.Option(metavar="REF", help="The merge of HEAD into this ref.")] = None,
    pr: options.PullRequest = None,
    action: Annotated[str, typer.Option(metavar="KIND", help="Judge each file for write, delete or read.")] = "keep",
    all: Annotated[bool, typer.Option("--all", help="List the permitted too.")] = False,
    fail_on: Annotated[
        str, typer.Option(metavar="VERDICT", help="With `forbidden`, undetermined passes.")
    ] = "undetermined",
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing if it passes.")] = False,
    actor: options.Actor = None,
    facts: options.Facts = None,
    format: Annotated[str, typer.Option("--format", metavar="FORMAT", help=", ".join(FORMATS))] = "text",
) -> None:
    """Judge the repository, a commit, a push or a merge."""
    options.one_of("--fail-on", fail_on, "undetermined", "forbidden")
    options.one_of("--format", format, *FORMATS)
    repository = options.repository(not no_cache, base)
    remote, lines = "origin", None
    if push:
        remote, paths = paths[0] if paths else os.environ.get("PRE_COMMIT_REMOTE_NAME", remote), None
        if sys.stdin.isatty() and "PRE_COMMIT_REMOTE_BRANCH" not in os.environ:
            raise RepolawError(
                "--push reads what git gives the `pre-push` hook", "try `repolaw why push origin/BRANCH`"
            )
        lines = os.fsdecode(sys.stdin.buffer.read()) if not sys.stdin.isatty() else ""
    with progress.shown():
        report = repository.check(
            paths or (),
            action=action,
            all=all,
            staged=staged,
            message=None if message is None else decode(options.read(message, "--message")),
            push=lines,
            remote=remote,
            base=base,
            pr=pr,
            actor=actor,
            facts=facts or (),
            folder=os.getcwd(),
        )
    code = report.exit_code(fail_on)
    options.finish("" if quiet and not code else _rendered(report, format, all, repository), code)


def _rendered(report: Report, format: str, everything: bool, repository: Repository) -> str:
    module = import_module(f"repolaw.report.{format}")
    if format == "text":
        return str(module.Text(options.colour(), everything).check(report))
    if format == "html":
        from repolaw.api.authoring import pictures

        return str(module.render(report, pictures.of(repository)))
    return str(module.render(report) if format == "json" else module.render(report, repository.prefix))
