"""`repolaw hook` and `repolaw log`."""

import os
from typing import Annotated, Any, NoReturn

import typer

from repolaw.cli import console, options
from repolaw.hosts import FOR_THE_USER, HOSTS

_LINES_OF_TEXT = 50


def hook(
    host: Annotated[str, typer.Argument(metavar="|".join(HOSTS))],
    user: Annotated[bool, typer.Option("--user", help="Say nothing in a folder that has no policy.")] = False,
) -> None:
    """Answer a coding agent's hook call.

    The agent runs this, with the event as JSON on standard input. `repolaw install HOST` sets that up.
    """
    from repolaw.hosts.hook import serve
    from repolaw.server import alone, client

    if user:
        os.environ[FOR_THE_USER] = "1"
    serve(console.one_of("hook", host, tuple(HOSTS)), ".", alone.ThisProcess(client.Attempt()))


def log(
    gaps: Annotated[bool, typer.Option("--gaps", help="Count what no rule covered, and draft a rule for it.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Show only this many of the latest (in text, 50).")] = None,
    format: options.Format = "text",
) -> None:
    """Show what the agent hook and `consult` have decided."""
    from repolaw.report import json
    from repolaw.report import log as report
    from repolaw.store import log

    as_json = console.wants_json(format)
    entries = log.decisions(console.state())
    if gaps:
        _finish_with_gaps(entries, as_json=as_json)
    if limit:
        entries = entries[-limit:]
    elif not as_json:
        entries = entries[-_LINES_OF_TEXT:]
    if as_json:
        console.finish(json.dumps({"entries": entries}))
    console.finish(report.entries(entries))


def _finish_with_gaps(entries: list[dict[str, Any]], *, as_json: bool) -> NoReturn:
    from repolaw.authoring import gaps
    from repolaw.report import json, log

    found = gaps.grouped(entries)
    if as_json:
        console.finish(json.dumps({"gaps": [gap._asdict() for gap in found]}))
    console.finish(log.gaps(found))
