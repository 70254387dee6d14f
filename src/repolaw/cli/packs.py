"""`repolaw packs`."""

from typing import Annotated

import typer

from repolaw.cli import console, options

app = typer.Typer(
    no_args_is_help=True, help="Fetch the rule packs that other repositories share.", rich_markup_mode=None
)


@app.command()
def update(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Fetch only these packs.", show_default=False)
    ] = None,
    format: options.Format = "text",
) -> None:
    """Copy the shared packs under `use` into .repolaw/packs/.

    It also shows whether that makes the policy looser.
    """
    from repolaw.adoption import packs
    from repolaw.report import json
    from repolaw.report import packs as layout

    as_json = console.wants_json(format)
    with console.environment() as environment:
        done = packs.update(console.root(), environment, names or ())
    if as_json:
        console.finish(json.dumps(layout.fields(done)))
    console.finish(layout.render(done))
