"""`repolaw judge` and `repolaw consult`."""

import os
from typing import Annotated

import typer

from repolaw.cli import options, why
from repolaw.model.errors import RepolawError

Answers = Annotated[list[str] | None, typer.Option(metavar="CONDITION", help="Answer one of an entry's conditions.")]
Name = Annotated[str | None, typer.Option(metavar="NAME", show_default=False)]


def judge(
    kind: Annotated[str | None, typer.Argument(metavar="KIND", show_default=False)] = None,
    words: why.Target = None,
    vector: options.Vector = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add the vector and the rules.")] = False,
    content: why.Content = None,
    flags: options.Flags = None,
    actor: options.Actor = None,
    facts: options.Facts = None,
    lang: options.Language = None,
    format: options.Format = "text",
) -> None:
    """Say in one line whether to act alone. With --vector and no action, run the bare function."""
    from repolaw.evaluate import modes
    from repolaw.report import json, judgement

    as_json, values = options.wants_json(format), options.vector(vector)
    if kind is None:
        if vector is None:
            raise RepolawError("there is nothing to judge", "write `repolaw judge KIND TARGET`, or give --vector")
        found = modes.bare(values, options.one_of("--lang", lang or "en", "en", "zh"))
        text = "".join(f"{line}\n" for line in (found.line, *judgement.explained(found)[: 2 * explain]))
        options.finish(json.dumps({"judgement": json.judgement(found)}) if as_json else text)
    file, target = why.split(kind, words)
    data = None if content is None else options.read(content, "--content")
    report = options.repository().why(
        kind,
        target,
        file=file,
        content=data,
        flags=flags or (),
        actor=actor,
        facts=facts or (),
        vector=values,
        lang=lang,
        folder=os.getcwd(),
    )
    if not report.rulings[0].judgement and report.verdict != "unknown":
        raise RepolawError(
            "no perception rule is in force, so there is no mode", "add `judge` to `use` in project.yaml"
        )
    options.finish(
        json.render(report, mode_on_top=True) if as_json else judgement.line(report, explain), report.exit_code()
    )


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

    as_json = options.wants_json(format)
    found = options.repository().consult(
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
    options.finish(json.consultation(found) if as_json else judgement.consultation(found), found.exit_code())
