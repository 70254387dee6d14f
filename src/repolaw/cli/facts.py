"""`repolaw facts`."""

from typing import Annotated, NoReturn

import typer

from repolaw.cli import console, options
from repolaw.model.errors import RepolawError


def facts(
    name: Annotated[
        str | None, typer.Argument(help="List the rows of this fact, such as imports.", show_default=False)
    ] = None,
    file: Annotated[
        str | None, typer.Argument(help="After `syntax`: the file whose tree to show.", show_default=False)
    ] = None,
    line: Annotated[int | None, typer.Option(help="With `syntax`: show only this line.", show_default=False)] = None,
    every: Annotated[bool, typer.Option("--list", help="List every built-in fact, with its meaning.")] = False,
    format: options.Format = "text",
) -> None:
    """Show what repolaw knows about the repository.

    Facts are what the conditions of a rule test, such as imports and groups. `facts syntax FILE` shows a file's
    syntax tree, for writing a code pattern.
    """
    from repolaw.authoring import fact_listing
    from repolaw.report import json, table

    as_json = console.wants_json(format)
    if every:
        _list_all(has_others=bool(name or line or as_json))
    if file is not None or line is not None:
        _syntax(name, file, line, as_json=as_json)
    with console.workspace() as workspace:
        found = fact_listing.facts(workspace, name)
    if as_json:
        console.finish(json.dumps({"facts": found}))
    if name and not found[name]:
        console.finish(f"{name} has no rows here\n")
    if name:
        console.finish(table.render([row or ["true"] for row in found[name]]))

    summary: list[tuple[object, ...]] = [("fact", "rows", "first row")]
    for fact, rows in found.items():
        first_row = ""
        if rows:
            first_row = ", ".join(map(str, rows[0]))
        summary.append((fact, len(rows), first_row))
    console.finish(table.render(summary) + "\n`repolaw facts NAME` lists a fact's rows.\n")


def _list_all(*, has_others: bool) -> NoReturn:
    from repolaw.facts import registry
    from repolaw.report.facts import listing

    if has_others:
        raise RepolawError("--list cannot be combined with other arguments", "write `repolaw facts --list`")
    console.finish(listing(registry.by_topic()))


def _syntax(name: str | None, file: str | None, line: int | None, *, as_json: bool) -> NoReturn:
    from repolaw.authoring import syntax_listing
    from repolaw.report import json, syntax

    if name != "syntax" or file is None:
        raise RepolawError("a file and --line are only for `facts syntax`", "write `repolaw facts syntax FILE`")
    with console.workspace() as workspace:
        found = syntax_listing.syntax(workspace, file, line)
    if as_json:
        console.finish(json.dumps(syntax.as_json(found)))
    console.finish(syntax.render(found))
