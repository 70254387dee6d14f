"""`repolaw hook` and `repolaw log`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options
from repolaw.hosts import HOSTS
from repolaw.repo.snapshots import find_root


def hook(host: Annotated[str, typer.Argument(metavar="|".join(HOSTS))]) -> None:
    """Answer one event of a coding agent, read from standard input."""
    from repolaw.hosts.hook import serve

    serve(options.one_of("hook", host, *HOSTS), ".")


def log(
    gaps: Annotated[bool, typer.Option("--gaps", help="Group what no rule answered, and draft a rule.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the latest. In text, 50 unless given.")] = None,
    format: options.Format = "text",
) -> None:
    """Show the hook's decisions and the library's lookups."""
    from repolaw.authoring import gaps as grouping
    from repolaw.report import json
    from repolaw.report import log as report
    from repolaw.store import log

    as_json = options.wants_json(format)
    entries = log.decisions(find_root(os.getcwd()))
    if gaps:
        found = grouping.grouped(entries)
        options.finish(json.dumps({"gaps": [gap._asdict() for gap in found]}) if as_json else report.gaps(found))
    options.finish(
        json.dumps({"entries": entries[-(limit or 0) :]}) if as_json else report.entries(entries[-(limit or 50) :])
    )
