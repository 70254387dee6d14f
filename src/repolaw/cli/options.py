"""The options that commands share."""

from typing import Annotated

import typer

from repolaw.cli.console import colour as colour
from repolaw.cli.console import finish as finish
from repolaw.cli.console import one_of as one_of
from repolaw.cli.console import read as read
from repolaw.cli.console import repository as repository
from repolaw.cli.console import wants_json as wants_json

Format = Annotated[str, typer.Option("--format", metavar="text|json", help="How to report.")]
Actor = Annotated[str | None, typer.Option("--as", metavar="ACTOR", help="Who acts. `agent` is any coding agent.")]
Facts = Annotated[list[str] | None, typer.Option("--fact", metavar="FACT", help="Supply a fact: 'pr.label(urgent)'.")]
Flags = Annotated[
    list[str] | None, typer.Option("--flag", metavar="FLAG", help="A flag of the action, such as forced.")
]
Message = Annotated[str | None, typer.Option(metavar="FILE", help="The commit's message.")]
PullRequest = Annotated[str | None, typer.Option(metavar="FILE", help="`gh pr view --json` output, or a GitHub event.")]
Vector = Annotated[str | None, typer.Option(metavar="csq=0.6,…", help="Lower these dimensions.")]
Language = Annotated[
    str | None, typer.Option(metavar="en|zh", help="The language of consequences and of the one line.")
]


def vector(text: str | None) -> dict[str, str]:
    pairs = [item.partition("=") for item in (text or "").split(",") if item.strip()]
    return {name.strip(): value.strip() for name, _, value in pairs}
