"""The dependencies that a manifest declares, and those that a change adds."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from repolaw.actions.tree import ActionTree
from repolaw.languages.dependencies import Dependency
from repolaw.languages.language import Language
from repolaw.languages.nul_bytes import readable_text
from repolaw.languages.registry import included_manifest_reader, language_of, manifest_reader, unread_manifest_owner
from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.targets import UNKNOWN, Target
from repolaw.repo.changes import Change
from repolaw.repo.snapshots import Snapshot

_WORD = r"[^\W_]+"


def declared(snapshot: Snapshot, path: str) -> set[str]:
    """Other people's packages. Nothing, for a file that is no manifest that can be read."""
    language = manifest_reader(path, snapshot)
    if language is None:
        return set()
    names = {each.name for each in language.dependencies(snapshot, path)}
    return names - language.own_packages(snapshot, path) - {UNKNOWN}


def is_declared(snapshot: Snapshot, manifest: str, package: str) -> bool:
    language = manifest_reader(manifest, snapshot)
    if language is None:
        return False
    with suppress(UndecidedError):
        return any(language.is_part_of(package, each.name) for each in language.dependencies(snapshot, manifest))
    return False


def added(change: Change, path: str) -> list[ActionTree]:
    language = _reader(change.after, path)
    if language is None:
        if _may_gain_unread(change, path):
            return [_anything(path, "the dependencies in this kind of manifest are not read")]
        return []
    try:
        text = _text(change.after, path)
        new = _new(change, path, language)
    except DeferredError:
        return []
    except UndecidedError as error:
        return [_anything(path, str(error))]
    if not new:
        return []
    lines = _Lines(text)
    return [_action(path, lines, each) for each in new]


def _text(snapshot: Snapshot, manifest: str) -> str:
    return readable_text(snapshot, manifest, is_code=language_of(manifest).sort == "code")


def _reader(snapshot: Snapshot, path: str) -> Language | None:
    return manifest_reader(path, snapshot) or included_manifest_reader(snapshot, path)


def _new(change: Change, path: str, language: Language) -> list[Dependency]:
    """An included file that the change writes answers for itself."""
    before: dict[str, Dependency] = {}
    old_path = change.old_name(path)
    with suppress(UndecidedError):
        if earlier := _reader(change.before, old_path):
            before = _by_name(earlier.dependencies(change.before, old_path))
    after = _by_name(language.dependencies(change.after, path))
    new = [after[name] for name in sorted(after.keys() - before.keys()) if after[name].file not in change.written]
    if not new:
        return []
    own = language.own_packages(change.after, path)
    return [each for each in new if each.name not in own]


def _by_name(dependencies: Iterable[Dependency]) -> dict[str, Dependency]:
    found: dict[str, Dependency] = {}
    for each in dependencies:
        found.setdefault(each.written if each.name == UNKNOWN else each.name, each)
    return found


def _action(manifest: str, lines: "_Lines", dependency: Dependency) -> ActionTree:
    line = lines.first_with(dependency.written or dependency.name) or lines.first_with(dependency.file)
    if dependency.name == UNKNOWN:
        return _anything(manifest, f"only running the build would tell what `{dependency.written}` stands for", line)
    return ActionTree(Action("add-dependency", Target.package(dependency.name).text, (), manifest, line))


def _anything(manifest: str, reason: str, line: int = 0) -> ActionTree:
    """A manifest that cannot be read may have gained anything."""
    action = Action("add-dependency", UNKNOWN, file=manifest, line=line)
    return ActionTree(action, unseen=Doubt(reason, Weight.FIRM, manifest))


def _may_gain_unread(change: Change, path: str) -> bool:
    """A manifest that has no reader may have gained a dependency on any line that it gains."""
    language = unread_manifest_owner(path)
    if language is None:
        return False
    with suppress(UndecidedError):
        text = _text(change.after, path)
        return bool(change.lines(path).added) and language.may_declare_dependencies(path, text)
    return True


class _Lines:
    """Finds names in a manifest through an index of its words, since it may gain thousands at once."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.word_starts: dict[str, list[int]] = defaultdict(list)
        for word in re.finditer(_WORD, text):
            self.word_starts[word[0].lower()].append(word.start())

    def first_with(self, name: str) -> int:
        """0 if there is none."""
        words = list(re.finditer(_WORD, name))
        if not words:
            return 0
        rarest = min(words, key=lambda word: len(self.word_starts[word[0].lower()]))
        any_separators = re.escape(name).replace(r"\-", "[-_.]")
        spelling = re.compile(rf"(?<![\w-]){any_separators}(?![\w-])", re.IGNORECASE)
        for start in self.word_starts[rarest[0].lower()]:
            if found := spelling.match(self.text, start - rarest.start()):
                return bisect_right(self.line_starts, found.start())
        return 0
