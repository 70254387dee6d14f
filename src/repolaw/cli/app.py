"""The command tree."""

import os
from typing import Annotated

import typer

from repolaw import __version__
from repolaw.cli import (
    adopt,
    agents,
    check,
    ci,
    console,
    facts,
    guide,
    install,
    instruct,
    judgement,
    lsp,
    packs,
    rules,
    server,
    why,
)
from repolaw.model.errors import RepolawError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _version(wanted: bool) -> None:
    if wanted:
        console.finish(f"repolaw {__version__}\n")


@app.callback()
def start(
    folder: Annotated[str, typer.Option("-C", metavar="DIR", help="Start in this folder.")] = ".",
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """May this action be taken? One policy for checks, git hooks, CI and coding agents.

    Exit codes: 0 permitted, 1 forbidden, 2 an error, 3 undetermined, 4 unknown.
    """
    try:
        os.chdir(folder)
    except OSError as error:
        raise RepolawError(f"-C {folder}: {error.strerror}") from None


for command in (
    check.check,
    why.why,
    facts.facts,
    adopt.init,
    guide.guide,
    adopt.baseline,
    adopt.graph,
    install.install,
    lsp.lsp,
    agents.hook,
    agents.log,
    judgement.judge,
    judgement.consult,
):
    app.command()(command)
app.add_typer(ci.app, name="ci")
app.add_typer(rules.app, name="rules")
app.add_typer(packs.app, name="packs")
app.add_typer(instruct.app, name="instruct")
app.add_typer(server.app, name="server")
