"""`repolaw instruct`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options
from repolaw.model.errors import RepolawError
from repolaw.model.rules import Instruction
from repolaw.model.values import show_date
from repolaw.repo.snapshots import find_root
from repolaw.report import json, table
from repolaw.store import instructions

app = typer.Typer(no_args_is_help=True, help="Give a person's word for now.", rich_markup_mode=None)
Kind = Annotated[str, typer.Argument(metavar="KIND")]
Target = Annotated[str, typer.Argument(metavar="TARGET", help="A target, or a pattern.")]
Lasts = Annotated[str, typer.Option("--for", metavar="DURATION", help="How long it holds.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Shown wherever it bears.")]


def _show(found: list[Instruction], format: str) -> None:
    if options.wants_json(format):
        listed = [each._asdict() | {"expires": show_date(each.expires, "%Y-%m-%dT%H:%M:00Z")} for each in found]
        options.finish(json.dumps({"instructions": listed}))
    rows = [
        (
            i.id,
            " ".join([i.verb, i.kind, i.target, *i.flags]),
            show_date(i.expires, "until %Y-%m-%d %H:%M UTC"),
            i.reason,
        )
        for i in found
    ]
    options.finish(table.render(rows) or "No instruction is in force.\n")


def _register(verb: str, help: str, default: str) -> None:
    @app.command(verb, help=help)
    def give(
        kind: Kind,
        target: Target,
        flags: options.Flags = None,
        lasts: Lasts = default,
        reason: Reason = "",
        format: options.Format = "text",
    ) -> None:
        from repolaw.queries import instructing

        options.wants_json(format)
        _show(
            [instructing.give(options.repository(), verb, kind, target, flags or (), lasts, reason, os.getcwd())],
            format,
        )


_register("allow", "Allow an action and its parts, against any rule that is not strict.", "8h")
_register("never", "Forbid an action and its parts, against any rule or `allow`.", "7d")


@app.command("list")
def list_(format: options.Format = "text") -> None:
    """List the instructions in force."""
    _show(instructions.in_force(find_root(os.getcwd())), format)


@app.command()
def revoke(
    id: Annotated[str | None, typer.Argument(show_default=False)] = None,
    all: Annotated[bool, typer.Option("--all", help="Every instruction for this repository.")] = False,
) -> None:
    """Take an instruction back."""
    if (id is None) != all:
        raise RepolawError("give one instruction's id, or --all", "`repolaw instruct list` shows the ids")
    options.finish("".join(f"revoked {name}\n" for name in instructions.revoke(find_root(os.getcwd()), id)))
