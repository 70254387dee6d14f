"""`repolaw facts`."""

from typing import Annotated

import typer

from repolaw.cli import options


def facts(
    name: Annotated[str | None, typer.Argument(help="List this fact's rows.", show_default=False)] = None,
    format: options.Format = "text",
) -> None:
    """Show what the extractor sees."""
    from repolaw.authoring import fact_listing
    from repolaw.report import json, table

    as_json = options.wants_json(format)
    found = fact_listing.facts(options.repository(), name)
    if as_json:
        options.finish(json.dumps({"facts": found}))
    if name:
        options.finish(table.render([row or ["true"] for row in found[name]]) or f"{name} holds for nothing here\n")
    rows = [(fact, len(each), ", ".join(map(str, each[0])) if each else "") for fact, each in found.items()]
    options.finish(
        table.render([("fact", "rows", "first row"), *rows]) + "\n`repolaw facts NAME` lists a fact's rows.\n"
    )
