"""The files that a policy is made of."""

from repolaw.model.errors import Place, PolicyError, Problem, UndecidedError
from repolaw.model.rules import FOLDER
from repolaw.repo.snapshots import Snapshot


def read(snapshot: Snapshot, folder: str = FOLDER) -> dict[str, bytes]:
    found = {}
    for path in snapshot.below(folder):
        try:
            if path.lower().endswith((".yaml", ".yml")) and not path.rpartition("/")[2].startswith((".#", "._")):
                if (data := snapshot.read(path)) is None:
                    raise UndecidedError("it is a link to nothing")
                found[path] = data
            elif snapshot.link(path) and snapshot.read(path) is None and "/.#" not in path:
                raise UndecidedError("it is a link to a folder")
        except UndecidedError as error:
            raise PolicyError([Problem(Place(path), str(error), "keep the policy in ordinary files")]) from None
    return found
