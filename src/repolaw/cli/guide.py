"""`repolaw guide`."""

from typing import Annotated

import typer

from repolaw.cli import console, options
from repolaw.model.errors import RepolawError


def guide(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Read only these guides.", show_default=False)
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="List every sentence, and not only the directives.")] = False,
    check: Annotated[
        bool, typer.Option("--check", help="List only the open directives, and exit 1 if there are any.")
    ] = False,
    format: options.Format = "text",
) -> None:
    """Show which sentences of your guides are enforced.

    A guide is a file such as AGENTS.md or CONTRIBUTING.md. A directive is a sentence there that tells people what to
    do. It is open until a rule quotes it, or project.yaml lists it under `manual`.
    """
    from repolaw.authoring.ledger import account
    from repolaw.report import json, ledger

    as_json = console.wants_json(format)
    with console.workspace_or_blank() as workspace:
        found = account(workspace, files or ())
    if not found.files:
        hint = "name a file, or list some under `guides` in .repolaw/project.yaml"
        raise RepolawError("there is no guide here, such as AGENTS.md, CLAUDE.md or CONTRIBUTING.md", hint)

    entries = found.entries
    if not all:
        entries = [entry for entry in entries if entry.state != "description"]
    if check and not all:
        entries = [entry for entry in entries if entry.state == "open"]
    code = int(check and not found.is_settled)
    if as_json:
        console.finish(json.dumps(ledger.fields(found, entries)), code)
    console.finish(ledger.render(found, entries, colour=console.colour()), code)
