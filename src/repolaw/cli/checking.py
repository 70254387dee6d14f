"""What `repolaw check` does. Its usual spellings are read here, because Typer takes longer to start than it does."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from repolaw.api.repository import Repository
from repolaw.cli import console, progress
from repolaw.model.errors import RepolawError
from repolaw.model.rulings import Report

FORMATS = ("text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html")  # each is a module of `report`

_SWITCHES = ("--staged", "--push", "--all", "--no-cache", "--quiet")
_WITH_A_VALUE = ("--message", "--base", "--pr", "--action", "--fail-on", "--format")


class CheckOptions(NamedTuple):
    paths: Sequence[str] = ()
    staged: bool = False
    message: str | None = None
    push: bool = False
    base: str | None = None
    pr: str | None = None
    action: str = "keep"
    all: bool = False
    fail_on: str = "undetermined"
    no_cache: bool = False
    quiet: bool = False
    actor: str | None = None
    facts: Sequence[str] = ()
    format: str = "text"


def read_usual_options(words: list[str]) -> CheckOptions | None:
    """None if there is anything for Typer to read or to refuse."""
    paths = []
    given: dict[str, Any] = {}
    rest = iter(words)
    for word in rest:
        field = word.removeprefix("--").replace("-", "_")
        if word in _SWITCHES:
            given[field] = True
        elif word in _WITH_A_VALUE:
            given[field] = next(rest, None)
        elif word.startswith("-"):
            return None
        else:
            paths.append(word)
    if None in given.values():
        return None
    return CheckOptions(paths, **given)


def run(options: CheckOptions) -> NoReturn:
    console.one_of("--fail-on", options.fail_on, ("undetermined", "forbidden"))
    console.one_of("--format", options.format, FORMATS)
    repository = _open(options)
    paths = options.paths
    remote = "origin"
    pushed = None
    if options.push:
        remote = _remote(paths)
        pushed = _pushed_refs()
        paths = ()

    with progress.shown():
        report = repository.check(
            paths,
            action=options.action,
            all=options.all,
            staged=options.staged,
            message=console.read(options.message, "--message"),
            push=pushed,
            remote=remote,
            base=options.base,
            pr=options.pr,
            actor=options.actor,
            facts=options.facts,
            folder=os.getcwd(),
            every_gap=options.format == "json",
        )
    code = report.exit_code(options.fail_on)
    if options.quiet and code == 0:
        console.finish("")
    console.finish(_render(report, options, repository), code)


def _open(options: CheckOptions) -> Repository:
    cache = not options.no_cache
    if options.base:
        return Repository.open_for_merge(os.getcwd(), options.base, cache=cache)
    return Repository.open(os.getcwd(), cache=cache)


def _remote(arguments: Sequence[str]) -> str:
    if arguments:
        return arguments[0]
    return os.environ.get("PRE_COMMIT_REMOTE_NAME", "origin")


def _pushed_refs() -> str:
    """git gives them on standard input. pre-commit has read that already, and gives them in variables."""
    if not sys.stdin.isatty():
        return os.fsdecode(sys.stdin.buffer.read())
    if "PRE_COMMIT_REMOTE_BRANCH" in os.environ:
        return ""
    raise RepolawError("--push reads what git gives the `pre-push` hook", "try `repolaw why push origin/BRANCH`")


def _render(report: Report, options: CheckOptions, repository: Repository) -> str:
    render: Callable[..., str] = import_module(f"repolaw.report.{options.format}").render
    if options.format == "text":
        return render(report, colour=console.colour(), everything=options.all)
    if options.format == "json":
        return render(report)
    if options.base:
        repository = repository.at_base(options.base)
    if options.format == "html":
        from repolaw.authoring import pictures

        with repository.workspace() as workspace:
            return render(report, pictures.draw(workspace))
    return render(report, repository.prefix)
