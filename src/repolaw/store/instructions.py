"""A person's word for now. One file each, so that two at once cannot lose each other."""

import json
import os
from contextlib import suppress

from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Instruction
from repolaw.model.values import now
from repolaw.store import folders

VERSION = 1


def _path(root: str, id: str) -> str:
    return folders.state(root, "instructions", f"{id}.json")


def give(
    root: str, verb: str, kind: str, target: str, flags: tuple[str, ...], minutes: int, reason: str
) -> Instruction:
    """Giving the same instruction again renews it."""
    id = f"{verb}-{folders.digest(repr((kind, target, sorted(flags))).encode())[:8]}"
    instruction = Instruction(id, verb, kind, target, flags, now() + minutes, reason)
    folders.write_whole(_path(root, id), json.dumps({"version": VERSION, **instruction._asdict()}).encode())
    return instruction


def _ids(root: str) -> list[str]:
    folder = folders.state(root, "instructions")
    try:
        return sorted(name.removesuffix(".json") for name in os.listdir(folder) if name.endswith(".json"))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise RepolawError(f"the instructions in {folder} cannot be read: {error.strerror}") from None


def in_force(root: str) -> list[Instruction]:
    """A damaged instruction is an error: it may have been a `never`."""
    found = []
    for id in _ids(root):
        try:
            with open(_path(root, id), "rb") as file:
                record = json.load(file)
            if record.pop("version") != VERSION:
                raise ValueError("a newer repolaw wrote it")
            instruction = Instruction(**{**record, "flags": tuple(record["flags"])})
            if instruction.expires > now():
                found.append(instruction)
        except FileNotFoundError:
            continue  # revoked meanwhile
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            message = f"the instruction {_path(root, id)} cannot be read: {error}"
            raise RepolawError(message, f"run `repolaw instruct revoke {id}`, and give it again") from None
    return found


def revoke(root: str, id: str | None) -> list[str]:
    """Take back one instruction, or with None all of them."""
    known = _ids(root)
    if id is not None and id not in known:
        raise RepolawError(f"there is no instruction `{id}`", suggest(id, known, "see `repolaw instruct list`"))
    for name in (revoked := known if id is None else [id]):
        with suppress(FileNotFoundError):
            os.remove(_path(root, name))
    return revoked
