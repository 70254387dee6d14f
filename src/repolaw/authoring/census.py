"""What the extractor sees, for `repolaw facts`."""

from collections.abc import Iterator

from repolaw.api.repository import Repository
from repolaw.facts.answers import Answers
from repolaw.facts.scene import Scene
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Fact
from repolaw.model.values import Value

Row = list[Value]
_BY_DEFAULT = (
    *("imports", "imports.in_cycle", "file.language", "file.package", "file.generated", "file.vendored"),
    *("file.is_test", "file.has_test", "owner"),
)


def _rows(answers: Answers, scene: Scene, fact: Fact) -> Iterator[Row]:
    types = [parameter.type for parameter in fact.parameters if parameter.given]
    files = list(scene.snapshot.files)
    if fact.name in ("imports.in_cycle", "imports.standard", "imports.times"):
        keys = [(path, found.target) for path in files for found in scene.view.graph.of(path)]
    elif fact.scope == "import chains":
        keys = [(path, group) for path in files for group in scene.policy.groups]
    elif types in ([], ["path"]) and fact.scope != "the action":
        targets = (
            {found.target for path in files for found in scene.view.graph.of(path)}
            if fact.name in scene.policy.groups
            else ()
        )
        keys = [(path,) for path in sorted({*files, *targets})] if types else [()]  # type: ignore[list-item,misc]
    else:
        usage = f"{fact.name}({', '.join(parameter.name for parameter in fact.parameters)})"
        raise RepolawError(
            f"`{usage}` answers a question, and has no list", "use it in a rule, then `repolaw why --tree`"
        )
    for key in keys:
        hits, doubts, _ = answers.rows(fact, key, scene)
        if doubts and not key and not hits:
            raise RepolawError(f"`{fact.name}` cannot be told here: {doubts[0].reason}")
        yield from ([*key, *hit.values] for hit in hits if not hit.doubts)


def facts(repository: Repository, name: str | None = None) -> dict[str, list[Row]]:
    policy, scene = repository.policy, repository.scene("check")
    if name is not None and name not in policy.facts:
        raise RepolawError(f"`{name}` is not a known fact", suggest(name, policy.facts, "run `repolaw facts`"))
    scene.view.graph.read(scene.snapshot.files)
    answers = Answers(scene)
    names = [name] if name else sorted([*_BY_DEFAULT, *policy.groups, *policy.tables])
    found = {each: {tuple(row) for row in _rows(answers, scene, policy.facts[each])} for each in names}
    return {each: sorted(map(list, rows), key=lambda row: list(map(str, row))) for each, rows in found.items()}
