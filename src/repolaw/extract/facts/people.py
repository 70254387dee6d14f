"""Who acts, and who owns what."""

from collections.abc import Iterator

from repolaw.extract import codeowners
from repolaw.extract.scene import Hit, Scene
from repolaw.model.errors import UndecidedError


def actor(scene: Scene) -> str:
    found = scene.actor or (scene.pull_request and scene.pull_request.values.get("author"))
    if not (found := found or (scene.commits and scene.commits[-1].email)):
        raise UndecidedError("nobody is named as the actor; pass --as")
    return str(found)


def actor_label(scene: Scene) -> str:
    try:
        return actor(scene)
    except UndecidedError:
        return "someone"


def actor_is_agent(scene: Scene) -> bool:
    return scene.is_agent


def members(scene: Scene) -> list[tuple[str, str]]:
    rows = scene.policy.tables["member"].rows if "member" in scene.policy.tables else ()
    return [(str(row[0]).removeprefix("@").casefold(), str(row[-1]).removeprefix("@")) for row in rows]


def owner(scene: Scene, path: str) -> Iterator[Hit]:
    owners = codeowners.of(scene.owned or scene.before)
    scene.view.unread.update({owners.path: owners.faults} if owners.faults else {})
    if line := owners.line_for(path):
        for name in line.owners:
            people = [login for team, login in members(scene) if team == name.casefold()]
            yield from (Hit((who,), path, 0, who) for who in (name, *people))


def codeowner(scene: Scene) -> Iterator[Hit]:
    owners = codeowners.of(scene.view)
    return (Hit((name,), owners.path, line.number, name) for line in owners.lines for name in line.owners)
