"""People's temporary overrides. Each has a file of its own, so that two given at once cannot lose each other."""

import json
import os
from contextlib import suppress

from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import Instruction
from repolaw.model.values import digest, now
from repolaw.system.files import write_whole

VERSION = 1


def folder(state: str) -> str:
    return os.path.join(state, "instructions")


def _path(state: str, id: str) -> str:
    return os.path.join(folder(state), f"{id}.json")


def give(state: str, instruction: Instruction) -> Instruction:
    """Store it, under an id that follows from what it says. So giving the same instruction again renews it."""
    subject = repr((instruction.kind, instruction.target, sorted(instruction.flags)))
    instruction = instruction._replace(id=f"{instruction.verb}-{digest(subject.encode())[:8]}")
    record = {"version": VERSION, **instruction._asdict()}
    write_whole(_path(state, instruction.id), json.dumps(record).encode())
    return instruction


def _ids(state: str) -> list[str]:
    try:
        names = os.listdir(folder(state))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise RepolawError(f"the instructions in {folder(state)} cannot be read: {error.strerror}") from None
    return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))


def _read(path: str) -> Instruction:
    with open(path, "rb") as file:
        record = json.load(file)
    if record.pop("version") != VERSION:
        raise ValueError("a newer repolaw wrote it")
    record["flags"] = tuple(record["flags"])
    return Instruction(**record)


def in_force(state: str) -> list[Instruction]:
    """A damaged instruction is an error: it may have been a `never`."""
    found = []
    for id in _ids(state):
        try:
            instruction = _read(_path(state, id))
            if instruction.expires > now():
                found.append(instruction)
        except FileNotFoundError:
            continue  # revoked meanwhile
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            message = f"the instruction {_path(state, id)} cannot be read: {error}"
            raise RepolawError(message, f"run `repolaw instruct revoke {id}`, and give it again") from None
    return found


def revoke(state: str, id: str | None) -> list[str]:
    """Take back one instruction, or with None all of them."""
    revoked = _ids(state)
    if id is not None:
        if id not in revoked:
            raise RepolawError(f"there is no instruction `{id}`", suggest(id, revoked, "see `repolaw instruct list`"))
        revoked = [id]
    for name in revoked:
        with suppress(FileNotFoundError):
            os.remove(_path(state, name))
    return revoked
