"""Who acts, and who owns what."""

from collections.abc import Iterator

from repolaw.extract import codeowners
from repolaw.extract.scene import Hit, Scene
from repolaw.model.errors import UndecidedError


def actor(scene: Scene) -> str:
    found = scene.actor or (scene.pull_request and scene.pull_request.values.get("author"))
    if not (found := found or (scene.commit and scene.commit.email)):
        raise UndecidedError("nobody is named as the actor; pass --as")
    return str(found)


def actor_label(scene: Scene) -> str:
    try:
        return actor(scene)
    except UndecidedError:
        return "someone"


def actor_is_agent(scene: Scene) -> bool:
    return scene.is_agent


def owner(scene: Scene, path: str) -> Iterator[Hit]:
    owners = codeowners.of(scene.before)
    teams = [
        [str(cell).removeprefix("@") for cell in row] for row in getattr(scene.policy.tables.get("member"), "rows", ())
    ]
    if line := owners.line_for(path):
        for name in line.owners:
            members = [row[-1] for row in teams if row[0].casefold() == name.casefold()]
            yield from (Hit((who,), path, 0, who) for who in (name, *members))


def codeowner(scene: Scene) -> Iterator[Hit]:
    owners = codeowners.of(scene.view)
    return (Hit((name,), owners.path, line.number, name) for line in owners.lines for name in line.owners)
