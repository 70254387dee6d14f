"""`repolaw facts`."""

from typing import Annotated

import typer

from repolaw.cli import console, options


def facts(
    name: Annotated[str | None, typer.Argument(help="List this fact's rows.", show_default=False)] = None,
    format: options.Format = "text",
) -> None:
    """Show what the extractor sees."""
    from repolaw.authoring import fact_listing
    from repolaw.report import json, table

    as_json = console.wants_json(format)
    with console.workspace() as workspace:
        found = fact_listing.facts(workspace, name)
    if as_json:
        console.finish(json.dumps({"facts": found}))
    if name and not found[name]:
        console.finish(f"{name} holds for nothing here\n")
    if name:
        console.finish(table.render([row or ["true"] for row in found[name]]))

    summary: list[tuple[object, ...]] = [("fact", "rows", "first row")]
    for fact, rows in found.items():
        first_row = ""
        if rows:
            first_row = ", ".join(map(str, rows[0]))
        summary.append((fact, len(rows), first_row))
    console.finish(table.render(summary) + "\n`repolaw facts NAME` lists a fact's rows.\n")
