"""The rows of each fact in this repository, for `repolaw facts`."""

from collections.abc import Iterator
from itertools import product

from repolaw.facts.answers import Answers
from repolaw.facts.context import FactContext
from repolaw.languages.registry import scanner_of
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.facts import Fact
from repolaw.model.values import Value
from repolaw.queries.workspace import Workspace

Row = list[Value]

_LISTED_BY_DEFAULT = (
    "imports",
    "imports.in_cycle",
    "file.language",
    "file.package",
    "file.generated",
    "file.vendored",
    "file.is_test",
    "file.has_test",
    "owner",
)
_ABOUT_ONE_IMPORT = ("imports.in_cycle", "imports.standard", "imports.times")


def facts(workspace: Workspace, name: str | None = None) -> dict[str, list[Row]]:
    policy = workspace.policy
    context = workspace.context("check")
    if name is None:
        names = sorted([*_LISTED_BY_DEFAULT, *policy.groups, *policy.tables])
    elif name in policy.facts:
        names = [name]
    elif name == "syntax":
        raise RepolawError("`syntax` needs a file", "write `repolaw facts syntax FILE`")
    else:
        raise RepolawError(f"`{name}` is not a known fact", suggest(name, policy.facts, "run `repolaw facts`"))

    context.view.graph.scan(context.snapshot.files)
    answers = Answers(policy)
    listing = {}
    for fact_name in names:
        distinct = set(_sure_rows(answers, context, policy.facts[fact_name]))
        listing[fact_name] = [list(row) for row in sorted(distinct, key=_as_text)]
    return listing


def _as_text(row: tuple[Value, ...]) -> list[str]:
    return [str(cell) for cell in row]


def _sure_rows(answers: Answers, context: FactContext, fact: Fact) -> Iterator[tuple[Value, ...]]:
    if fact.told == "import":
        yield from _rows_of_each_import(answers, context, fact)
        return
    for arguments in _arguments_to_try(context, fact):
        rows = answers.rows(fact, arguments, context)
        if rows.doubts and not arguments and not rows.hits:
            raise RepolawError(f"`{fact.name}` is not known here: {rows.doubts[0].reason}")
        for hit in rows.hits:
            if not hit.doubts:
                yield (*arguments, *hit.values)


def _rows_of_each_import(answers: Answers, context: FactContext, fact: Fact) -> Iterator[tuple[Value, ...]]:
    for path in context.snapshot.files:
        for found in context.view.graph.imports(path):
            for hit in answers.rows(fact, (), context, (found.action(path),)).hits:
                yield (path, found.target, *hit.values)


def _arguments_to_try(context: FactContext, fact: Fact) -> list[tuple[str, ...]]:
    """Every value in this repository for the arguments that the fact must be given."""
    files = context.snapshot.files
    if fact.name in _ABOUT_ONE_IMPORT:
        return list(_imports(context))
    if fact.reads == "import-chains":
        return list(product(files, context.policy.groups))

    types = [parameter.type for parameter in fact.parameters if parameter.given]
    if types not in ([], ["path"]) or fact.reads == "action":
        raise RepolawError(
            f"`{fact.usage}` needs arguments, so its rows cannot be listed",
            "use it in a rule, then `repolaw why --tree`",
        )
    if not types:
        return [()]
    paths = set(files)
    if fact.can_read == "names":
        paths = set(filter(scanner_of, paths))
    if fact.name in context.policy.groups:
        paths.update(target for _, target in _imports(context))
    return [(path,) for path in sorted(paths)]


def _imports(context: FactContext) -> Iterator[tuple[str, str]]:
    for path in context.snapshot.files:
        for found in context.view.graph.imports(path):
            yield path, found.target
