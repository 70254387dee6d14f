"""`repolaw judge` and `repolaw consult`."""

import os
from typing import Annotated, NoReturn

import typer

from repolaw.cli import console, options
from repolaw.model.errors import RepolawError
from repolaw.model.rules import LOCALES

Answers = Annotated[list[str] | None, typer.Option(metavar="CONDITION", help="Answer a question that an entry asks.")]
Type = Annotated[str | None, typer.Option(metavar="NAME", help="Look only at entries of this type.")]
Domain = Annotated[str | None, typer.Option(metavar="NAME", help="Also look at the entries of this domain.")]
Agent = Annotated[str | None, typer.Option(metavar="NAME", help="Look only at entries for this agent.")]
Audience = Annotated[str | None, typer.Option(metavar="NAME", help="Who is to be told the result.")]


def judge(
    kind: Annotated[
        str | None, typer.Argument(metavar="KIND", help="The kind of action, as for `why`.", show_default=False)
    ] = None,
    words: options.Target = None,
    vector: options.Vector = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show the mode, its numbers and the rules behind them.")
    ] = False,
    content: options.Content = None,
    flags: options.Flags = None,
    actor: options.Actor = None,
    facts: options.Facts = None,
    lang: options.Language = None,
    format: options.Format = "text",
) -> None:
    """Say whether an agent should ask before an action.

    With --vector and no action, it only works out the mode for those eleven numbers.
    """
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
        message = "the policy has no rule that sets a mode"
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
        lines += judgement.mode_and_vector(found)
    console.finish_lines(lines)


def consult(
    text: Annotated[str, typer.Argument(help="The situation, in a few words.")],
    type: Type = None,
    domain: Domain = None,
    agent: Agent = None,
    audience: Audience = None,
    yes: Answers = None,
    no: Answers = None,
    deliver: Annotated[
        bool, typer.Option("--deliver", help="Send the entry's action to the channel that it names.")
    ] = False,
    facts: options.Facts = None,
    format: options.Format = "text",
) -> None:
    """Look a situation up in the team's decision library."""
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
