"""What the extractor sees, for `repolaw facts`."""

from collections.abc import Iterator
from itertools import product

from repolaw.api.repository import Repository
from repolaw.facts.answers import Answers
from repolaw.facts.scene import Scene
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Fact
from repolaw.model.values import Value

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


def facts(repository: Repository, name: str | None = None) -> dict[str, list[Row]]:
    policy = repository.policy
    scene = repository.scene("check")
    if name is None:
        names = sorted([*_LISTED_BY_DEFAULT, *policy.groups, *policy.tables])
    elif name in policy.facts:
        names = [name]
    else:
        raise RepolawError(f"`{name}` is not a known fact", suggest(name, policy.facts, "run `repolaw facts`"))

    scene.view.graph.read(scene.snapshot.files)
    answers = Answers(scene)
    listing = {}
    for fact_name in names:
        distinct = set(_sure_rows(answers, scene, policy.facts[fact_name]))
        listing[fact_name] = [list(row) for row in sorted(distinct, key=_as_text)]
    return listing


def _as_text(row: tuple[Value, ...]) -> list[str]:
    return [str(cell) for cell in row]


def _sure_rows(answers: Answers, scene: Scene, fact: Fact) -> Iterator[tuple[Value, ...]]:
    for arguments in _arguments_to_try(scene, fact):
        hits, doubts, _ = answers.rows(fact, arguments, scene)
        if doubts and not arguments and not hits:
            raise RepolawError(f"`{fact.name}` cannot be told here: {doubts[0].reason}")
        for hit in hits:
            if not hit.doubts:
                yield (*arguments, *hit.values)


def _arguments_to_try(scene: Scene, fact: Fact) -> list[tuple[str, ...]]:
    """Every value in this repository for the arguments that the fact must be given."""
    files = scene.snapshot.files
    if fact.name in _ABOUT_ONE_IMPORT:
        return list(_imports(scene))
    if fact.scope == "import chains":
        return list(product(files, scene.policy.groups))

    types = [parameter.type for parameter in fact.parameters if parameter.given]
    if types not in ([], ["path"]) or fact.scope == "the action":
        parameters = ", ".join(parameter.name for parameter in fact.parameters)
        raise RepolawError(
            f"`{fact.name}({parameters})` answers a question, and has no list",
            "use it in a rule, then `repolaw why --tree`",
        )
    if not types:
        return [()]
    paths = set(files)
    if fact.name in scene.policy.groups:
        paths.update(target for _, target in _imports(scene))
    return [(path,) for path in sorted(paths)]


def _imports(scene: Scene) -> Iterator[tuple[str, str]]:
    for path in scene.snapshot.files:
        for found in scene.view.graph.of(path):
            yield path, found.target
