"""The examples to try as witnesses of a world: each draft, as each kind of action that it may be a part of."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from repolaw.analysis.draft_files import as_text
from repolaw.analysis.drafts import Draft, own_files
from repolaw.analysis.formulas import FILE, Const, Holds
from repolaw.analysis.worlds import World
from repolaw.model.actions import KINDS_WITH_A_FILE, target_shape
from repolaw.model.facts import Fact
from repolaw.model.rules import Example, bare_example
from repolaw.model.targets import UNKNOWN, Target

_NO_SEED = bare_example("")
_IMPLIED_FLAGS = ("new", "direct")  # they follow from the example's files and its kind


def candidates(world: World, facts: Mapping[str, Fact], home: str, seeds: Sequence[Example]) -> Iterator[Example]:
    """First from the world alone, then on top of the rules' own examples, which have code that their patterns match."""
    for choice in (0, 1):
        yield from _framings(Draft(world, facts, home, choice).fill(), facts)
    for seed in seeds:
        yield from _framings(Draft(world, facts, home, 0, seed).fill(), facts)
        yield seed


def _framings(draft: Draft, facts: Mapping[str, Fact]) -> Iterator[Example]:
    """The plainest first. Only a write passes over an ignored file, and only a merge knows a pull request."""
    example = _as_an_example(draft, facts)
    kind, target = draft.kind, draft.target
    if target_shape(kind) == "command":
        line = shlex.join(draft.command.words) or (draft.seed or _NO_SEED).action.partition("shell ")[2] or target
        yield example._replace(action=f"shell {line}", flags=())
        return
    if target_shape(kind) != "path" or target == UNKNOWN:
        yield example
        return

    path = draft.values.text(FILE) if kind in KINDS_WITH_A_FILE else target
    example = example._replace(files={_file_at(path): "", **example.files})
    if kind == "import":
        yield example._replace(action=f"import {path} {target}")
    elif kind != "write":
        yield example
    if kind in ("write", "keep", "import"):
        yield _as_a_write(example, path, is_new=Holds("is", (Const("new"),)) not in draft.wishes.false)
    if kind == "delete":
        example = example._replace(before=example.files, files=_without(example.files, path))
    if kind not in ("read", "discard"):
        example = example._replace(flags=())
        yield example._replace(action="commit", given={"message": "a", **example.given})
        yield example._replace(action="merge main")


def _as_an_example(draft: Draft, facts: Mapping[str, Fact]) -> Example:
    seed = draft.seed or _NO_SEED
    given = _without(seed.given, "content") | draft.given
    if draft.message or (draft.kind == "commit" and "message" not in given):
        given["message"] = _message(draft.message)
    before = own_files(seed.before or {}) | {path: as_text(lines) for path, lines in draft.files.old.items()}
    return seed._replace(
        action=f"{draft.kind} {draft.target}".strip(),
        flags=tuple(flag for flag in draft.flags if flag not in _IMPLIED_FLAGS),
        files=own_files(seed.files) | {path: as_text(lines) for path, lines in draft.files.new.items()},
        before=before or None,
        facts=_joined_facts(draft.supplied, seed.facts, facts),
        given=given,
    )


def _as_a_write(example: Example, path: str, *, is_new: bool) -> Example:
    """A write's `files` are how things were before it."""
    files = _without(example.files, path) | (example.before or {})
    if not is_new:
        files.setdefault(path, "")
    flags = example.flags if example.action.startswith("write") else ()
    given = example.given | {"content": example.files.get(path, "")}
    return example._replace(action=f"write {path}", flags=flags, files=files, before=None, given=given)


def _file_at(path: str) -> str:
    return f"{path}a" if Target.parse(path).is_folder else path


def _without(texts: dict[str, str], key: str) -> dict[str, str]:
    return {other: text for other, text in texts.items() if other != key}


def _message(parts: dict[str, str]) -> str:
    subject = parts.get("commit.subject", "")
    if "commit.reverts" in parts:
        subject = f'Revert "{parts["commit.reverts"]}"'
    opening = "\n\n".join(filter(None, [subject, parts.get("commit.message")])) or "a"
    return "\n\n".join(filter(None, [opening, parts.get("commit.trailer")]))


def _joined_facts(first: Sequence[str], others: Sequence[str], facts: Mapping[str, Fact]) -> tuple[str, ...]:
    """A fact that has one value keeps the first's."""
    valued = {name for name in map(_name_of, first) if name in facts and facts[name].valued}
    return tuple(dict.fromkeys((*first, *(text for text in others if _name_of(text) not in valued))))


def _name_of(supplied: str) -> str:
    return re.split(r"[( =]", supplied)[0]


def meeting(example: Example, kept: Example, facts: Mapping[str, Fact]) -> Example:
    """The example with the circumstances of another, in which some rule that stood in its way is kept."""
    given = example.given
    if "message" in given and "message" in kept.given:
        _, _, body = kept.given["message"].partition("\n\n")
        message = kept.given["message"]
        if body:
            message = f"{given['message']}\n\n{body}"
        given = given | {"message": message}
    supplied = _joined_facts(kept.facts, example.facts, facts)
    return example._replace(facts=supplied, journal=(*example.journal, *kept.journal), given=given)
