"""`repolaw check`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options


def check(
    paths: Annotated[list[str] | None, typer.Argument(help="Only these files and folders.", show_default=False)] = None,
    action: Annotated[str, typer.Option(metavar="KIND", help="Judge each file for write, delete or read.")] = "keep",
    all: Annotated[bool, typer.Option("--all", help="List the permitted too.")] = False,
    fail_on: Annotated[
        str, typer.Option(metavar="VERDICT", help="With `forbidden`, undetermined passes.")
    ] = "undetermined",
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
    actor: options.Actor = None,
    facts: options.Facts = None,
    format: options.Format = "text",
) -> None:
    """Judge the repository, a commit, a push or a merge."""
    from repolaw.report import json, text

    options.one_of("--fail-on", fail_on, "undetermined", "forbidden")
    as_json = options.wants_json(format)
    repository = options.repository(not no_cache)
    report = repository.check(paths or (), action=action, all=all, actor=actor, facts=facts or (), folder=os.getcwd())
    options.finish(
        json.render(report) if as_json else text.Text(options.colour(), all).check(report), report.exit_code(fail_on)
    )
