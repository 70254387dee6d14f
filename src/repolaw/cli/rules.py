"""`repolaw rules`."""

import os
from typing import Annotated

import typer

from repolaw.cli import console, options, progress
from repolaw.model.errors import RepolawError
from repolaw.model.values import counted
from repolaw.report import json, table

app = typer.Typer(no_args_is_help=True, help="List, test, lint and compare the rules.", rich_markup_mode=None)


@app.command("list")
def list_(format: options.Format = "text") -> None:
    """List every rule, and show which are inactive."""
    from repolaw.report import rules

    as_json = console.wants_json(format)
    found = console.repository().policy.rules
    if as_json:
        console.finish(json.dumps({"rules": list(map(rules.fields, found))}))
    console.finish(rules.listing(found))


@app.command("for")
def for_(path: Annotated[str, typer.Argument(metavar="PATH")], format: options.Format = "text") -> None:
    """List the rules that cover a file, which need not exist yet."""
    from repolaw.facts.scopes import rules_for
    from repolaw.queries.questions import locate
    from repolaw.report import rules_for as layout

    as_json = console.wants_json(format)
    with console.workspace() as workspace:
        context = workspace.context("why")
        path = locate(context, path, os.getcwd())
        if context.snapshot.is_folder(path):
            raise RepolawError(f"{path} is a folder", "name a file in it, which need not exist")
        found = rules_for(context.view, path, workspace.policy.rules)
    if as_json:
        console.finish(json.dumps(layout.fields(path, found)))
    console.finish(layout.render(path, found))


@app.command()
def templates(
    name: Annotated[
        str | None, typer.Argument(help="Show only this template, with its examples.", show_default=False)
    ] = None,
    format: options.Format = "text",
) -> None:
    """List the templates: ready-made rules that take parameters."""
    from repolaw.authoring import template_listing
    from repolaw.report import templates

    as_json = console.wants_json(format)
    with console.workspace_or_blank() as workspace:
        found = template_listing.available(workspace.policy_files)
    if name is not None:
        console.one_of("rules templates", name, tuple(template.name for template in found))
        found = [template for template in found if template.name == name]
    if as_json:
        console.finish(json.dumps({"templates": list(map(templates.fields, found))}))
    console.finish(templates.listing(found, with_examples=name is not None))


@app.command()
def verify(format: options.Format = "text") -> None:
    """Check that the policy loads and its quotations still exist."""
    from repolaw.policy import quotes

    as_json = console.wants_json(format)
    with console.workspace() as workspace:
        rules = workspace.policy.rules
        lines, broken = quotes.verify(rules, workspace.work_tree())
    summary = f"{counted(len(rules), 'rule')} loaded, {counted(len(lines), 'quotation')} verified"
    code = 0
    if broken:
        summary += f", {len(broken)} broken: the policy is suspended"
        code = 3
    if as_json:
        console.finish(json.dumps({"verified": lines, "suspended": list(map(json.note, broken))}), code)
    rows = [(f"{note.path}:{note.line}", note.rule, note.reason) for note in broken]
    console.finish(f"{table.render(rows)}{summary}.\n", code)


@app.command()
def compile(action: Annotated[str, typer.Option(metavar="KIND", help="As for `check`.")] = "keep") -> None:
    """Print the logic program that `check` gives to clingo."""
    console.finish(console.repository().compiled(action))


@app.command()
def test(
    id: Annotated[str | None, typer.Argument(help="Run only the examples of this rule.", show_default=False)] = None,
    packs: Annotated[
        bool, typer.Option("--packs", help="Also run the examples of the packs and the built-in templates.")
    ] = False,
    format: options.Format = "text",
) -> None:
    """Run the examples of the rules. It fails if there are none."""
    from repolaw.authoring import examples
    from repolaw.report import examples as layout

    as_json = console.wants_json(format)
    with console.workspace() as workspace:
        results = examples.run(workspace, id, packs)
    code = 0
    if not results or any(result.fault for result in results):
        code = 1
    if as_json:
        console.finish(json.dumps(layout.fields(results)), code)
    console.finish(layout.render(results), code)


@app.command()
def reach(format: options.Format = "text") -> None:
    """Show what each rule matches here, and where it is enforced."""
    from repolaw.authoring import reach
    from repolaw.report import reach as layout

    as_json = console.wants_json(format)
    with progress.shown(), console.workspace() as workspace:
        rules, census = reach.measure(workspace)
    if as_json:
        console.finish(json.dumps({"rules": [rule._asdict() for rule in rules], "facts": census}))
    console.finish(layout.render(rules, census))


@app.command()
def lint(format: options.Format = "text") -> None:
    """Find rules that contradict each other or can never match."""
    from repolaw.authoring import lint
    from repolaw.report import lint as layout

    as_json = console.wants_json(format)
    with progress.shown(), console.workspace() as workspace:
        found = lint.find_faults(workspace)
    code = 0
    if any(fault.kind != "undecided" for fault in found):
        code = 1
    if as_json:
        console.finish(json.dumps(layout.fields(found)), code)
    console.finish(layout.render(found), code)


@app.command()
def replay(
    revisions: Annotated[str, typer.Argument(metavar="RANGE", help="A range of commits, such as HEAD~20..HEAD.")],
    against: Annotated[
        str | None, typer.Option(metavar="REF", help="Show only where the policy of REF would differ.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="List every finding, and not only a few of each rule.")] = False,
    format: options.Format = "text",
) -> None:
    """Show what today's policy would have found in past commits."""
    from repolaw.authoring.replay import replay
    from repolaw.report import replay as layout

    as_json = console.wants_json(format)
    with progress.shown(), console.workspace() as workspace:
        total, found = replay(workspace, revisions, against)
    if as_json:
        console.finish(json.dumps(layout.fields(total, found)))
    console.finish(layout.render(total, found, against, unfolded=all))


@app.command()
def diff(
    ref: Annotated[str, typer.Argument(metavar="REF", help="The commit or branch that has the old policy.")],
    format: options.Format = "text",
) -> None:
    """Show whether the policy has become looser since REF.

    It either proves that no verdict is more lenient now, or shows an action for which one is.
    Exit codes: 0 the same or stricter, 1 looser, 3 unknown.
    """
    from repolaw.queries.comparing import compare_with
    from repolaw.report import comparison
    from repolaw.report.items import inert

    as_json = console.wants_json(format)
    with console.workspace() as workspace:
        found = compare_with(workspace, ref)
    if as_json:
        console.finish(json.dumps(comparison.fields(found)), found.exit_code())
    console.finish(inert("\n".join(comparison.lines(found))), found.exit_code())


@app.command()
def schema() -> None:
    """Print a JSON Schema of the YAML files, for editors."""
    from json import dumps

    from repolaw.policy.schema import schema

    console.finish(dumps(schema(), indent=1) + "\n")
