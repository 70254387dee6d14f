"""Every language, and which of them a file is in. A name that no language claims is of the sort `unknown`."""

import posixpath
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from repolaw.languages import go, javascript, jvm, others, python, rust
from repolaw.languages.language import Grammar, Language, Listed, is_borrowed
from repolaw.model import patterns
from repolaw.model.targets import REMEMBERED_NAMES, Target, ancestors, ending_of, folder_of

if TYPE_CHECKING:
    from repolaw.repo.snapshots import Snapshot

LANGUAGES: tuple[Language, ...] = (
    *python.LANGUAGES,
    *go.LANGUAGES,
    *javascript.LANGUAGES,
    *rust.LANGUAGES,
    *jvm.LANGUAGES,
    *others.LANGUAGES,
)

NAMES = tuple(language.name for language in LANGUAGES if language.name)
WITH_IMPORTS = tuple(language for language in LANGUAGES if language.reads_imports)
NO_READER_HELP = (
    "use a rule on text for these files; imports are read in Python, Go, Rust, Java, Kotlin, TypeScript and JavaScript"
)

_BY_ENDING = {ending: language for language in LANGUAGES for ending in language.endings}
_TOOL_SETTINGS = Listed("", "", sort="prose")  # as `.gitignore`


@lru_cache(REMEMBERED_NAMES)
def language_of(path: str) -> Language:
    ending = ending_of(path)
    if ending in _BY_ENDING:
        return _BY_ENDING[ending]
    if ending.lower() not in _BY_ENDING and path.rpartition("/")[2].startswith("."):
        return _TOOL_SETTINGS
    return _unlisted(ending)


@cache
def _unlisted(ending: str) -> Language:
    """`A.PY` is code that nothing reads. Files of an unknown sort are one family with others of their ending."""
    if similar := _BY_ENDING.get(ending.lower()):
        return Listed("", "", sort=similar.sort, family=similar.family, holds_data=similar.holds_data)
    return Listed("", "", sort="unknown", family=ending)


@lru_cache(REMEMBERED_NAMES)
def scanner_of(path: str) -> Language | None:
    """A file's language, if its imports are read."""
    language = _BY_ENDING.get(ending_of(path))
    if language and language.reads_imports:
        return language
    return None


def scanner_of_target(target: Target) -> Language | None:
    """The same for a file or a folder. A folder belongs to the language whose imports lead to folders."""
    if target.is_folder:
        return next((language for language in WITH_IMPORTS if language.imports_folders), None)
    if target.is_external:
        return None
    return scanner_of(target.text)


def scanner_of_family(family: str) -> Language:
    return next(language for language in WITH_IMPORTS if language.family == family)


def other_names(package: str) -> list[str]:
    return [name for language in WITH_IMPORTS for name in language.other_names(package)]


def code_grammars() -> list[Grammar]:
    return [language.grammar for language in LANGUAGES if language.grammar and language.sort == "code"]


def is_importable_code(path: str) -> bool:
    language = language_of(path)
    return language.sort == "code" and bool(language.family)


@lru_cache(REMEMBERED_NAMES)
def is_test(path: str) -> bool:
    return language_of(path).is_test(path)


@lru_cache(REMEMBERED_NAMES)
def test_subject(path: str) -> tuple[str, str]:
    """What a test and the code that it tests have in common, with the languages that may test each other."""
    language = language_of(path)
    if language.reads_imports:
        return language.family, language.test_subject(path)
    return language.name, language.test_subject(path)


def described(path: str) -> str:
    """Such files, for a message."""
    if name := language_of(path).name:
        return f"{name} files"
    ending = ending_of(path)
    if ending.startswith(".") or ending in _BY_ENDING:
        return f"{ending} files"
    return "files with no ending"


def manifest_reader(path: str, snapshot: "Snapshot | None" = None) -> Language | None:
    """The language that reads this manifest. Only a snapshot can show that one below `vendor/` is a workspace's own."""
    language = next((language for language in LANGUAGES if language.is_manifest(path)), None)
    if language is None or not is_borrowed(path):
        return language
    if snapshot is not None and _is_in_a_workspace(language, snapshot, path):
        return language
    return None


def _is_in_a_workspace(language: Language, snapshot: "Snapshot", manifest: str) -> bool:
    from repolaw.languages.config_files import GLOB_ERRORS

    name = posixpath.basename(manifest)
    for folder in ancestors(folder_of(manifest)):
        if "node_modules/" in manifest or is_borrowed(posixpath.join(folder, name)):
            continue
        wanted = []
        for glob in language.workspace_members(snapshot, folder):
            negation = "!" if glob.startswith("!") else ""
            pattern = posixpath.join("/", patterns.escape(folder), glob.lstrip("!"), name)
            wanted.append(negation + posixpath.normpath(pattern))
        try:
            if patterns.winner(wanted, [manifest]):
                return True
        except GLOB_ERRORS:  # it may be a member, so it is read
            return True
    return False


def included_manifest_reader(snapshot: "Snapshot", path: str) -> Language | None:
    return next((language for language in WITH_IMPORTS if language.is_included(snapshot, path)), None)


def unread_manifest_owner(path: str) -> Language | None:
    """The language that this is a manifest of, if nothing reads manifests of its kind."""
    name = path.rpartition("/")[2]
    owners = [language for language in LANGUAGES if language.unread_manifests]
    if not re.fullmatch("|".join(language.unread_manifests for language in owners), name):
        return None
    if is_borrowed(path):
        return None
    return next(language for language in owners if re.fullmatch(language.unread_manifests, name))
