"""`repolaw rules`."""

from typing import Annotated

import typer

from repolaw.cli import options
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
    from repolaw.api import examples
    from repolaw.report import rules

    as_json = options.wants_json(format)
    results = examples.run(options.repository(), id, packs)
    code = int(not results or any(result.fault for result in results))
    options.finish(json.dumps(rules.result_fields(results)) if as_json else rules.results(results), code)
