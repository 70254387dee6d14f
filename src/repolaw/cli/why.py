"""`repolaw why`."""

import os
from typing import Annotated

import typer

from repolaw.cli import console, options

Kind = Annotated[
    str, typer.Argument(metavar="KIND", help="The kind of action: keep, write, delete, import, shell, commit, push, …")
]
Tree = Annotated[bool, typer.Option("--tree", help="Also show the reasoning, down to the facts.")]
Rule = Annotated[str | None, typer.Option(metavar="ID", help="Show why this rule did not match.")]


def why(
    kind: Kind,
    words: options.Target = None,
    content: options.Content = None,
    message: options.Message = None,
    pr: options.PullRequest = None,
    flags: options.Flags = None,
    actor: options.Actor = None,
    facts: options.Facts = None,
    tree: Tree = False,
    rule: Rule = None,
    vector: options.Vector = None,
    lang: options.Language = None,
    format: options.Format = "text",
) -> None:
    """Explain the verdict on one action.

    It lists the rules for and against, and what would make the action permitted. Nothing is changed or run.

    \b
    Examples:
      repolaw why keep src/app.py
      repolaw why import src/app.py pkg:requests
      repolaw why shell 'git push --force' --as agent
    """
    from repolaw.report import json
    from repolaw.report import why as text

    as_json = console.wants_json(format)
    file, target = options.file_and_target(kind, words)
    report = console.repository().why(
        kind,
        target,
        file=file,
        content=console.read(content, "--content"),
        message=console.read(message, "--message"),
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
    if as_json:
        console.finish(json.render(report), report.exit_code())
    console.finish(text.render(report, colour=console.colour()), report.exit_code())
