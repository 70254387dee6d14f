"""`init`: a first policy that fits the repository as it is."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

from repolaw.actions import dependencies
from repolaw.adoption import depguard, import_linter, layers, tach
from repolaw.adoption.draft import Draft
from repolaw.api.repository import Repository
from repolaw.facts.collectors import files
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import Scene
from repolaw.model import patterns
from repolaw.model.errors import RepolawError, UndecidedError
from repolaw.model.languages import language_of
from repolaw.model.rules import PROJECT
from repolaw.model.values import counted
from repolaw.store.cache import Cache
from repolaw.store.folders import write_whole

_SECRETS = ("*.env", ".env.*", "*.pem", "*.key", "*.p12", "id_rsa")
_NOT_SECRET = ("!*{example,sample,template}*", "!{testdata,fixtures,test,tests,_tests,__mocks__}")


def init(folder: str) -> list[str]:
    root = os.path.realpath(folder)
    _refuse_to_overwrite(root, PROJECT)
    blank = Repository(root, Cache(root, enabled=False), {})
    draft = _draft_policy(blank)
    written = draft.files()
    _refuse_to_overwrite(root, *written)
    blank.under(written)  # raises if the policy does not load, so that nothing is written
    for path, content in reversed(written.items()):
        write_whole(os.path.join(root, path), content)

    translated = [f"{counted(len(rules), 'rule')} from {tool}" for tool, rules in draft.rules.items()]
    notes = draft.header() + translated + draft.notes
    lines = [f"wrote {path}" for path in written]
    lines += [f"  {note}" for note in notes]
    return lines


def _refuse_to_overwrite(root: str, *paths: str) -> None:
    for path in paths:
        if os.path.lexists(os.path.join(root, path)):
            raise RepolawError(f"{path} exists, and `init` overwrites nothing", "edit it, or move it away first")


def _draft_policy(blank: Repository) -> Draft:
    scene = blank.scene("check")
    draft = Draft()
    sources = _survey_code(scene, draft)
    draft = _with_translations(blank, scene, draft)
    if import_linter.TOOL not in draft.rules and tach.TOOL not in draft.rules:
        layers.suggest(scene.view, sources, draft)
    _add_secrets(scene, draft)
    _add_dependencies(scene, draft)
    return draft


def _survey_code(scene: Scene, draft: Draft) -> list[str]:
    """Notes what kinds of code there are, and gives the files that the team wrote, without the tests."""
    code = [path for path in scene.snapshot.files if family_of(path)]
    sizes = Counter(map(language_of, code))
    languages = ", ".join(f"{name} ({size})" for name, size in sizes.most_common())
    draft.seen.append(f"Languages: {languages or 'none with imports'}.")
    if not code and any(map(scene.view.graph.gaps, scene.snapshot.files)):
        draft.switch_off("no-cycles", "the imports of this repository's languages are not read")
        draft.notes.append("no-cycles is switched off, as it could read no file here")

    for group, fact in (("generated", files.file_generated), ("vendored", files.file_vendored)):
        found = _files_where(fact, scene, code)
        if found:
            examples = f"{counted(len(found), 'file')}, such as {found[0]}"
            draft.seen.append(f"Seen as {group}: {examples}. A group `{group}` adds more.")
        code = sorted(set(code) - set(found))
    return [path for path in code if not files.is_test(path)]


def _files_where(fact: Callable[[Scene, str], bool], scene: Scene, paths: list[str]) -> list[str]:
    found = []
    for path in paths:
        with suppress(UndecidedError):
            if fact(scene, path):
                found.append(path)
    return found


def _with_translations(blank: Repository, scene: Scene, draft: Draft) -> Draft:
    """Another tool's settings may hold anything, so a translation is kept only if it loads."""
    for tool in (import_linter, tach, depguard):
        trial = deepcopy(draft)
        try:
            tool.translate(scene.view, trial)
            if tool.TOOL in trial.rules:
                blank.under(trial.files())
        except (RepolawError, UndecidedError, AttributeError, KeyError, TypeError) as error:
            draft.untranslated.append(f"any of {tool.TOOL}'s settings: {_short_reason(error)}")
        else:
            draft = trial
    return draft


def _short_reason(error: Exception) -> str:
    """The error's first line, without its place in a project file that was never written."""
    first_line, _, _ = str(error).partition("\n")
    return first_line.removeprefix(PROJECT).lstrip(":0123456789 ")


def _add_secrets(scene: Scene, draft: Draft) -> None:
    paths = [*scene.snapshot.files, *_ignored_paths(scene)]
    secrets = [path for path in paths if patterns.winner([*_SECRETS, *_NOT_SECRET], [path])]
    in_use = [pattern for pattern in _SECRETS if patterns.winner([pattern], secrets)]
    if in_use:
        comment = "Strictly: nobody edits these through an agent, or commits them."
        draft.group("secret", [*in_use, *_NOT_SECRET], comment)
    exposed = [path for path in secrets if scene.snapshot.is_file(path)]
    if exposed:
        draft.notes.append(
            f"git does not ignore {counted(len(exposed), 'secret file')}, such as {exposed[0]}, and a"
            " commit that changes one is strictly forbidden and cannot be baselined. Ignore it and run"
            f' `git rm --cached` on it, or add "!{exposed[0]}" to the group `secret`'
        )


def _ignored_paths(scene: Scene) -> list[str]:
    git = scene.snapshot.git
    if not git:
        return []
    return [path for path, state in git.status().items() if state == "!!"]


def _add_dependencies(scene: Scene, draft: Draft) -> None:
    names: set[str] = set()
    for path in scene.snapshot.files:
        if dependencies.is_manifest(path) and not files.is_test(path):
            with suppress(UndecidedError):
                names |= dependencies.declared(scene.snapshot, path)
    rows = [f"pkg:{name}" for name in sorted(names)]
    draft.table("approved_dependency", rows, "Today's. Adding another is a question.")
    draft.notes.append(f"approved dependencies: {len(names)}")
