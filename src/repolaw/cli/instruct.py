"""`repolaw instruct`."""

from typing import Annotated, Literal, NoReturn

import typer

from repolaw.cli import console, options
from repolaw.model.errors import RepolawError
from repolaw.model.rules import Instruction
from repolaw.model.values import show_date
from repolaw.report import json, table
from repolaw.store import instructions

app = typer.Typer(
    no_args_is_help=True, help="Override the rules for a while, on this machine only.", rich_markup_mode=None
)

Kind = Annotated[str, typer.Argument(metavar="KIND", help="The kind of action, such as write or push.")]
Target = Annotated[str, typer.Argument(metavar="TARGET", help="What it acts on, such as a path. It may be a pattern.")]
Lasts = Annotated[str, typer.Option("--for", metavar="DURATION", help="How long it lasts, such as 30m, 8h or 7d.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is shown wherever the instruction applies.")]


def _add_command(verb: Literal["allow", "never"], help: str, usual_duration: str) -> None:
    @app.command(verb, help=help)
    def give(
        kind: Kind,
        target: Target,
        flags: options.Flags = None,
        lasts: Lasts = usual_duration,
        reason: Reason = "",
        format: options.Format = "text",
    ) -> None:
        from repolaw.queries.instructing import instruction_from

        as_json = console.wants_json(format)
        with console.workspace() as workspace:
            instruction = instruction_from(workspace, verb, kind, target, flags or (), lasts, reason)
            given = instructions.give(workspace.state, instruction)
        _finish([given], as_json=as_json)


_add_command("allow", "Allow an action, unless a strict rule forbids it.", "8h")
_add_command("never", "Forbid an action, whatever the rules say.", "7d")


@app.command("list")
def list_(format: options.Format = "text") -> None:
    """List the instructions that have not expired."""
    found = instructions.in_force(console.state())
    _finish(found, as_json=console.wants_json(format))


@app.command()
def revoke(
    id: Annotated[str | None, typer.Argument(help="As `instruct list` shows it.", show_default=False)] = None,
    all: Annotated[bool, typer.Option("--all", help="Revoke every instruction for this repository.")] = False,
) -> None:
    """End an instruction before it expires."""
    names_one = id is not None
    if names_one == all:
        raise RepolawError("give one instruction's id, or --all", "`repolaw instruct list` shows the ids")
    revoked = instructions.revoke(console.state(), id)
    console.finish_lines([f"revoked {name}" for name in revoked])


def _finish(found: list[Instruction], *, as_json: bool) -> NoReturn:
    if as_json:
        console.finish(json.dumps({"instructions": list(map(_fields, found))}))
    if not found:
        console.finish("No instruction is in force.\n")
    console.finish(table.render(list(map(_row, found))))


def _fields(instruction: Instruction) -> dict[str, object]:
    fields = instruction._asdict()
    fields["expires"] = show_date(instruction.expires, "%Y-%m-%dT%H:%M:00Z")
    return fields


def _row(instruction: Instruction) -> tuple[str, ...]:
    words = [instruction.verb, instruction.kind, instruction.target, *instruction.flags]
    until = show_date(instruction.expires, "until %Y-%m-%d %H:%M UTC")
    return instruction.id, " ".join(words), until, instruction.reason
