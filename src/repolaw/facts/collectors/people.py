"""Who acts, and who owns what."""

from collections.abc import Iterator

from repolaw.facts import codeowners
from repolaw.facts.scene import Hit, Scene, View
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


def _owners(scene: Scene, view: View, path: str) -> list[str]:
    owners = codeowners.of(view)
    if owners.faults:
        scene.view.unread[owners.path] = scene.view.left_out[owners.path] = owners.faults
    line = owners.line_for(path)
    found = []
    for name in line.owners if line else ():
        found += [name, *(login for team, login in members(scene) if team == name.casefold())]
    return found


def approvers(scene: Scene, path: str) -> list[str]:
    """Who may approve comes from before the change."""
    return _owners(scene, scene.owned or scene.before, path)


def owner(scene: Scene, path: str, as_it_stands: bool = False) -> Iterator[Hit | UndecidedError]:
    view = scene.view if as_it_stands else scene.owned or scene.before
    yield from (Hit((who,), path, 0, who) for who in _owners(scene, view, path))
    if not codeowners.of(view).path and not scene.closed:
        yield UndecidedError("there is no CODEOWNERS file", f"add one of {', '.join(codeowners.PLACES)}")


def codeowner(scene: Scene) -> Iterator[Hit]:
    owners = codeowners.of(scene.view)
    return (Hit((name,), owners.path, line.number, name) for line in owners.lines for name in line.owners)
