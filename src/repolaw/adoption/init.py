"""`init`: a first policy that fits the repository as it is."""

import os
from collections import Counter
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


def _secrets(scene: Scene, draft: Draft) -> None:
    git = scene.snapshot.git
    paths = [*scene.snapshot.files, *(path for path, state in (git.status() if git else {}).items() if state == "!!")]
    found = [path for path in paths if patterns.winner([*_SECRETS, *_NOT_SECRET], [path])]
    if wanted := [text for text in _SECRETS if any(patterns.winner([text], [path]) for path in found)]:
        draft.group(
            "secret", [*wanted, *_NOT_SECRET], "Strictly: nobody edits these through an agent, or commits them."
        )
    if exposed := [path for path in found if scene.snapshot.is_file(path)]:
        draft.notes.append(
            f"git does not ignore {counted(len(exposed), 'secret file')}, such as {exposed[0]}, and a"
            " commit that changes one is strictly forbidden and cannot be baselined. Ignore it and run"
            f' `git rm --cached` on it, or add "!{exposed[0]}" to the group `secret`'
        )


def _dependencies(scene: Scene, draft: Draft) -> None:
    names: set[str] = set()
    for path in filter(dependencies.is_manifest, scene.snapshot.files):
        with suppress(UndecidedError):
            names |= dependencies.declared(scene.snapshot, path) if not files.is_test(path) else set()
    draft.table(
        "approved_dependency", [f"pkg:{name}" for name in sorted(names)], "Today's. Adding another is a question."
    )
    draft.notes.append(f"approved dependencies: {len(names)}")


def _own_code(scene: Scene, draft: Draft) -> list[str]:
    """Notes what kinds of code there are, and gives the files that the team wrote, without the tests."""
    code = [path for path in scene.snapshot.files if family_of(path)]
    languages = [f"{name} ({size})" for name, size in Counter(map(language_of, code)).most_common()]
    draft.seen.append(f"Languages: {', '.join(languages) or 'none with imports'}.")
    if not code and any(map(scene.view.graph.gaps, scene.snapshot.files)):
        draft.switch_off("no-cycles", "the imports of this repository's languages are not read")
        draft.notes.append("no-cycles is switched off, as it could read no file here")
    for what, test in (("generated", files.file_generated), ("vendored", files.file_vendored)):
        found = []
        for path in code:
            with suppress(UndecidedError):
                found += [path] * test(scene, path)
        if found:
            some = f"{counted(len(found), 'file')}, such as {found[0]}"
            draft.seen.append(f"Seen as {what}: {some}. A group `{what}` adds more.")
        code = sorted(set(code) - set(found))
    return [path for path in code if not files.is_test(path)]


def _translated(blank: Repository, scene: Scene, draft: Draft) -> Draft:
    """Another tool's settings may hold anything, so a translation is kept only if it loads."""
    for tool in (import_linter, tach, depguard):
        try:
            tool.translate(scene.view, trial := deepcopy(draft))
            if tool.TOOL in trial.rules:
                blank.under(trial.files())
            draft = trial
        except (RepolawError, UndecidedError, AttributeError, KeyError, TypeError) as error:
            reason = str(error).partition("\n")[0].removeprefix(PROJECT).lstrip(":0123456789 ")
            draft.untranslated.append(f"any of {tool.TOOL}'s settings: {reason}")
    return draft


def _refuse_to_overwrite(root: str, *paths: str) -> None:
    for path in paths:
        if os.path.lexists(os.path.join(root, path)):
            raise RepolawError(f"{path} exists, and `init` overwrites nothing", "edit it, or move it away first")


def init(folder: str) -> list[str]:
    _refuse_to_overwrite(root := os.path.realpath(folder), PROJECT)
    blank = Repository(root, Cache(root, enabled=False), {})
    scene, draft = blank.scene("check"), Draft()
    sources = _own_code(scene, draft)
    draft = _translated(blank, scene, draft)
    if not {import_linter.TOOL, tach.TOOL} & set(draft.rules):
        layers.suggest(scene.view, sources, draft)
    _secrets(scene, draft)
    _dependencies(scene, draft)
    written = draft.files()
    _refuse_to_overwrite(root, *written)
    blank.under(written)  # what does not load is not written
    for path, content in reversed(written.items()):
        write_whole(os.path.join(root, path), content)
    translated = [f"{counted(len(rules), 'rule')} from {tool}" for tool, rules in draft.rules.items()]
    notes = (*draft.header(), *translated, *draft.notes)
    return [*(f"wrote {path}" for path in written), *(f"  {note}" for note in notes)]
