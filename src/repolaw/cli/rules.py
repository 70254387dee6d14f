"""`repolaw rules`."""

from typing import Annotated

import typer

from repolaw.cli import options, progress
from repolaw.model.values import counted
from repolaw.report import json, table

app = typer.Typer(no_args_is_help=True, help="Work on the policy itself.", rich_markup_mode=None)


@app.command("list")
def list_(format: options.Format = "text") -> None:
    """List every rule, and say which are inert."""
    from repolaw.report import rules

    as_json = options.wants_json(format)
    found = options.repository().policy.rules
    options.finish(json.dumps({"rules": list(map(rules.fields, found))}) if as_json else rules.listing(found))


@app.command()
def verify(format: options.Format = "text") -> None:
    """Load the policy, and check that each quotation stands in its file."""
    from repolaw.policy import quotes

    as_json = options.wants_json(format)
    repository = options.repository()
    lines, broken = quotes.verify(repository.policy.rules, repository.scene("check").snapshot)
    if as_json:
        options.finish(json.dumps({"verified": lines, "suspended": list(map(json.note, broken))}), 3 * bool(broken))
    said = f"{counted(len(repository.policy.rules), 'rule')} loaded, {counted(len(lines), 'quotation')} verified"
    rows = [(f"{note.path}:{note.line}", note.rule, note.reason) for note in broken]
    options.finish(
        table.render(rows) + said + f", {len(broken)} broken: the policy is suspended" * bool(broken) + ".\n",
        3 * bool(broken),
    )


@app.command()
def compile(action: Annotated[str, typer.Option(metavar="KIND", help="As for `check`.")] = "keep") -> None:
    """Print the program behind `check`, which plain clingo solves to the same verdicts."""
    options.finish(options.repository().compiled(action))


@app.command()
def test(
    id: Annotated[str | None, typer.Argument(help="Only this rule's.", show_default=False)] = None,
    packs: Annotated[bool, typer.Option("--packs", help="The examples of the packs in use too.")] = False,
    format: options.Format = "text",
) -> None:
    """Run the rules' examples. A run with no example fails."""
    from repolaw.authoring import examples
    from repolaw.report import rules

    as_json = options.wants_json(format)
    results = examples.run(options.repository(), id, packs)
    code = int(not results or any(result.fault for result in results))
    options.finish(json.dumps(rules.result_fields(results)) if as_json else rules.results(results), code)


@app.command()
def reach(format: options.Format = "text") -> None:
    """Show what each rule said about this repository, and where it is enforced."""
    from repolaw.authoring import reach
    from repolaw.report import authoring

    as_json = options.wants_json(format)
    with progress.shown():
        rules, census = reach.measure(options.repository())
    fields = {"rules": [rule._asdict() for rule in rules], "facts": census}
    options.finish(json.dumps(fields) if as_json else authoring.reach(rules, census))


@app.command()
def lint(format: options.Format = "text") -> None:
    """Find clashes, dead rules and stale decisions before any file shows them."""
    from repolaw.authoring import lint
    from repolaw.report import authoring

    as_json = options.wants_json(format)
    with progress.shown():
        found = lint.find_faults(options.repository())
    rows = [{**fault.place._asdict(), **dict(zip(fault._fields[1:], fault[1:], strict=True))} for fault in found]
    fields = {
        key: [row for row in rows if (row["kind"] == "undecided") == (key == "undecided")]
        for key in ("faults", "undecided")
    }
    options.finish(json.dumps(fields) if as_json else authoring.lint(found), int(bool(fields["faults"])))


@app.command()
def replay(
    revisions: Annotated[str, typer.Argument(metavar="RANGE", help="Commits, as git names them: HEAD~20..HEAD.")],
    against: Annotated[str | None, typer.Option(metavar="REF", help="Only what differs from this policy.")] = None,
    format: options.Format = "text",
) -> None:
    """Run today's policy over past commits."""
    from repolaw.authoring import replay
    from repolaw.report import authoring

    as_json = options.wants_json(format)
    with progress.shown():
        total, found = replay.replay(options.repository(), revisions, against)
    fields = {"judged": total, "commits": [each._asdict() for each in found]}
    options.finish(json.dumps(fields) if as_json else authoring.replay(total, found, against))


@app.command()
def schema() -> None:
    """Print a JSON Schema of the YAML files, for editors."""
    from json import dumps

    from repolaw.policy.schema import schema

    options.finish(dumps(schema(), indent=1) + "\n")
