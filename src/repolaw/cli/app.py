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

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)


def _version(wanted: bool) -> None:
    if wanted:
        console.finish(f"repolaw {__version__}\n")


@app.callback()
def start(
    folder: Annotated[str, typer.Option("-C", metavar="DIR", help="Run as if started in this folder.")] = ".",
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check a repository, its changes and its coding agents against the team's rules.

    Start with `repolaw init`, and then `repolaw check`. The rules are YAML files in .repolaw/.

    \b
    Exit codes:
      0  permitted
      1  forbidden
      2  an error in the command or in the policy
      3  undetermined: a person must decide, or something could not be checked
      4  unknown: the path or the kind of action that you gave does not exist
    """
    try:
        os.chdir(folder)
    except OSError as error:
        raise RepolawError(f"-C {folder}: {error.strerror}") from None


for command in (
    adopt.init,
    check.check,
    why.why,
    guide.guide,
    adopt.baseline,
    install.install,
    facts.facts,
    adopt.graph,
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
