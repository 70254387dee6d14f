"""`repolaw why`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options
from repolaw.model.errors import RepolawError
from repolaw.model.values import decode

Kind = Annotated[str, typer.Argument(metavar="KIND", help="write, delete, import, shell, commit, push, …")]
Target = Annotated[
    list[str] | None, typer.Argument(metavar="TARGET", help="For an import: FILE TARGET.", show_default=False)
]
Content = Annotated[str | None, typer.Option(metavar="FILE", help="What would be written; `-` is standard input.")]


def split(kind: str, words: list[str] | None) -> tuple[str, str]:
    """The importer, if there is one, and the target."""
    words = words or [""]
    if len(words) > 1 + (kind == "import"):
        raise RepolawError(f"`{kind}` takes one target, and got {len(words)}", "put a command line or a name in quotes")
    return words[0] if len(words) == 2 else "", words[-1]


def why(
    kind: Kind,
    words: Target = None,
    content: Content = None,
    message: options.Message = None,
    pr: options.PullRequest = None,
    flags: options.Flags = None,
    actor: options.Actor = None,
    facts: options.Facts = None,
    tree: Annotated[bool, typer.Option("--tree", help="Show the proof, down to the facts.")] = False,
    rule: Annotated[str | None, typer.Option(metavar="ID", help="Show why this rule did not bear.")] = None,
    vector: options.Vector = None,
    lang: options.Language = None,
    format: options.Format = "text",
) -> None:
    """Show one ruling in full."""
    from repolaw.report import json
    from repolaw.report import why as text

    as_json = options.wants_json(format)
    file, target = split(kind, words)
    report = options.repository().why(
        kind,
        target,
        file=file,
        content=None if content is None else options.read(content, "--content"),
        message=None if message is None else decode(options.read(message, "--message")),
        pr=pr,
        flags=flags or (),
        actor=actor,
        facts=facts or (),
        tree=tree,
        rule=rule,
        vector=options.vector(vector),
        lang=lang,
        folder=os.getcwd(),
    )
    options.finish(json.render(report) if as_json else text.render(report, colour=options.colour()), report.exit_code())
