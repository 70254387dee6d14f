"""What `repolaw check` does. Its usual spellings are read here, because Typer takes longer to start than it does."""

import os
import sys
from importlib import import_module
from typing import Any

from repolaw.api.repository import Repository
from repolaw.cli import console, progress
from repolaw.model.errors import RepolawError
from repolaw.model.rulings import Report
from repolaw.model.values import decode

FORMATS = ("text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html")


def plainly(words: list[str]) -> dict[str, Any] | None:
    """The arguments of `run`, or None if there is anything for Typer to read or to refuse."""
    given: dict[str, Any] = {"paths": []}
    rest = iter(words)
    for word in rest:
        if word in ("--staged", "--push", "--all", "--no-cache", "--quiet"):
            given[word[2:].replace("-", "_")] = True
        elif word in ("--message", "--base", "--pr", "--action", "--fail-on", "--format"):
            given[word[2:].replace("-", "_")] = next(rest, None)
        elif word.startswith("-"):
            return None
        else:
            given["paths"].append(word)
    return None if None in given.values() else given


def run(
    paths: list[str] | None,
    staged: bool = False,
    message: str | None = None,
    push: bool = False,
    base: str | None = None,
    pr: str | None = None,
    action: str = "keep",
    all: bool = False,
    fail_on: str = "undetermined",
    no_cache: bool = False,
    quiet: bool = False,
    actor: str | None = None,
    facts: list[str] | None = None,
    format: str = "text",
) -> None:
    console.one_of("--fail-on", fail_on, "undetermined", "forbidden")
    console.one_of("--format", format, *FORMATS)
    repository = console.repository(not no_cache, base)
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
            message=None if message is None else decode(console.read(message, "--message")),
            push=lines,
            remote=remote,
            base=base,
            pr=pr,
            actor=actor,
            facts=facts or (),
            folder=os.getcwd(),
        )
    code = report.exit_code(fail_on)
    console.finish("" if quiet and not code else _rendered(report, format, all, repository), code)


def _rendered(report: Report, format: str, everything: bool, repository: Repository) -> str:
    module = import_module(f"repolaw.report.{format}")
    if format == "text":
        return str(module.render(report, colour=console.colour(), everything=everything))
    if format == "html":
        from repolaw.authoring import pictures

        return str(module.render(report, pictures.draw(repository)))
    return str(module.render(report) if format == "json" else module.render(report, repository.prefix))
