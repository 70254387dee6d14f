"""`repolaw init`, `repolaw baseline` and `repolaw graph`."""

from typing import Annotated

import typer

from repolaw.cli import console, options, progress
from repolaw.model.errors import RepolawError


def init() -> None:
    """Write a first policy in .repolaw/.

    It translates the settings of import-linter, tach, depguard, dependency-cruiser and Nx, and switches on the rules
    that the code already keeps. It never overwrites a file.
    """
    from repolaw.adoption.init import init
    from repolaw.report.items import safe

    with progress.shown(), console.environment() as environment:
        lines = init(environment)
    console.finish_lines(list(map(safe, lines)))


def baseline(
    add: Annotated[bool, typer.Option("--add", help="Also add the findings that are new since the last run.")] = False,
    format: options.Format = "text",
) -> None:
    """Accept today's findings, so that only new ones fail.

    They are listed in .repolaw/baseline.yaml, which you commit. Later runs only remove what has been fixed.
    """
    from repolaw.adoption import baselining
    from repolaw.report import baseline, json

    as_json = console.wants_json(format)
    with progress.shown(), console.workspace() as workspace:
        done = baselining.write(workspace, add)
    code = 0
    if done.strict:
        code = 1
    if as_json:
        console.finish(json.dumps(baseline.fields(done)), code)
    console.finish(baseline.render(done), code)


def graph(
    group: Annotated[str | None, typer.Argument(help="Draw only this group.", show_default=False)] = None,
    format: Annotated[
        str, typer.Option("--format", metavar="mermaid|dot|svg|json", help="The format of the drawing.")
    ] = "mermaid",
) -> None:
    """Draw your groups and the imports between them.

    Forbidden imports are red.
    """
    from repolaw.authoring import pictures
    from repolaw.report import graph, json

    renderers = {"mermaid": graph.mermaid, "dot": graph.dot, "svg": graph.svg}
    console.one_of("--format", format, (*renderers, "json"))
    with progress.shown(), console.workspace() as workspace:
        found = pictures.draw(workspace, group)
    if not found:
        raise RepolawError("no group has members, so there is nothing to draw", "declare `layer` in project.yaml")
    if format in renderers:
        console.finish(renderers[format](found))

    groups = []
    for picture in found:
        fields = picture._asdict()
        fields["edges"] = [edge._asdict() for edge in picture.edges]
        groups.append(fields)
    console.finish(json.dumps({"groups": groups}))
