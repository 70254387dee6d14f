"""`repolaw init`, `repolaw baseline` and `repolaw graph`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options, progress
from repolaw.model.errors import RepolawError


def init() -> None:
    """Write a first policy that fits this repository. It overwrites nothing."""
    from repolaw.adoption.init import init
    from repolaw.report.items import safe

    with progress.shown():
        said = init(os.getcwd())
    steps = "\nNext: `repolaw baseline` excuses today's findings, `repolaw check` is then green, and\n"
    options.finish("".join(f"{safe(line)}\n" for line in said) + steps + "`repolaw install git` keeps it so.\n")


def baseline(
    add: Annotated[bool, typer.Option("--add", help="Excuse new findings too.")] = False,
    format: options.Format = "text",
) -> None:
    """Excuse today's findings. Later runs only shrink the file."""
    from repolaw.adoption import baselining
    from repolaw.report import authoring, json

    as_json = options.wants_json(format)
    with progress.shown():
        done = baselining.write(options.repository(), add)
    fields = done._asdict() | {"strict": [finding._asdict() for finding in done.strict]}
    options.finish(json.dumps(fields) if as_json else authoring.baseline(done), int(bool(done.strict)))


def graph(
    group: Annotated[str | None, typer.Argument(help="Only this group.", show_default=False)] = None,
    format: Annotated[str, typer.Option("--format", metavar="mermaid|dot|svg|json")] = "mermaid",
) -> None:
    """Draw the groups and the imports between them, with the forbidden ones marked."""
    from repolaw.authoring import pictures
    from repolaw.report import graph, json

    options.one_of("--format", format, "mermaid", "dot", "svg", "json")
    with progress.shown():
        found = pictures.draw(options.repository(), group)
    if not found:
        raise RepolawError("no group has members, so there is nothing to draw", "declare `layer` in project.yaml")
    groups = [each._asdict() | {"edges": [edge._asdict() for edge in each.edges]} for each in found]
    options.finish(json.dumps({"groups": groups}) if format == "json" else getattr(graph, format)(found))
