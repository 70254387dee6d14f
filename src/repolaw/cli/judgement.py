"""`repolaw judge` and `repolaw consult`."""

import os
from typing import Annotated, NoReturn

import typer

from repolaw.cli import console, options
from repolaw.model.errors import RepolawError
from repolaw.model.rules import LOCALES

Answers = Annotated[list[str] | None, typer.Option(metavar="CONDITION", help="Answer one of an entry's conditions.")]
Name = Annotated[str | None, typer.Option(metavar="NAME", show_default=False)]


def judge(
    kind: Annotated[str | None, typer.Argument(metavar="KIND", show_default=False)] = None,
    words: options.Target = None,
    vector: options.Vector = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add the vector and the rules.")] = False,
    content: options.Content = None,
    flags: options.Flags = None,
    actor: options.Actor = None,
    facts: options.Facts = None,
    lang: options.Language = None,
    format: options.Format = "text",
) -> None:
    """Say in one line whether to act alone. With --vector and no action, run the bare function."""
    from repolaw.report import json, judgement

    as_json = console.wants_json(format)
    if kind is None:
        _judge_vector(vector, lang or "en", explain=explain, as_json=as_json)
    file, target = options.file_and_target(kind, words)
    written = console.read(content, "--content")
    report = console.repository().why(
        kind,
        target,
        file=file,
        content=written,
        flags=flags or (),
        actor=actor,
        facts=facts or (),
        vector=options.vector(vector),
        lang=lang,
        folder=os.getcwd(),
    )
    if not report.rulings[0].judgement and report.verdict != "unknown":
        message = "no perception rule is in force, so there is no mode"
        raise RepolawError(message, "add `judge` to `use` in project.yaml")
    if as_json:
        console.finish(json.render(report, mode_on_top=True), report.exit_code())
    console.finish(judgement.line(report, explain), report.exit_code())


def _judge_vector(vector: str | None, lang: str, *, explain: bool, as_json: bool) -> NoReturn:
    from repolaw.evaluate import modes
    from repolaw.report import json, judgement

    if vector is None:
        raise RepolawError("there is nothing to judge", "write `repolaw judge KIND TARGET`, or give --vector")
    found = modes.bare(options.vector(vector), console.one_of("--lang", lang, LOCALES))
    if as_json:
        console.finish(json.dumps({"judgement": json.judgement(found)}))
    lines = [found.line]
    if explain:
        lines += judgement.explained(found)[:2]  # the rest is about rules, and none was asked
    console.finish_lines(lines)


def consult(
    text: Annotated[str, typer.Argument(help="The situation, in a few words.")],
    type: Name = None,
    domain: Name = None,
    agent: Name = None,
    audience: Name = None,
    yes: Answers = None,
    no: Answers = None,
    deliver: Annotated[bool, typer.Option("--deliver", help="Hand the action to its channel.")] = False,
    facts: options.Facts = None,
    format: options.Format = "text",
) -> None:
    """Look up what the team's experts would do."""
    from repolaw.report import json, judgement

    as_json = console.wants_json(format)
    found = console.repository().consult(
        text,
        type=type,
        domain=domain,
        agent=agent,
        audience=audience,
        yes=yes or (),
        no=no or (),
        deliver=deliver,
        facts=facts or (),
    )
    if as_json:
        console.finish(json.consultation(found), found.exit_code())
    console.finish(judgement.consultation(found), found.exit_code())
