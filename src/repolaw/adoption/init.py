"""`init`: a first policy that fits the repository as it is."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

from repolaw.actions import dependencies
from repolaw.adoption import depguard, import_linter, layers, tach
from repolaw.adoption.draft import Draft
from repolaw.facts.collectors import files
from repolaw.facts.context import FactContext
from repolaw.languages import registry
from repolaw.model import patterns
from repolaw.model.errors import RepolawError, UndecidedError
from repolaw.model.rules import PROJECT
from repolaw.model.targets import Target
from repolaw.model.values import counted
from repolaw.queries.workspace import Workspace, load_workspace
from repolaw.repo.git import IGNORED
from repolaw.store.cache import Cache
from repolaw.system.environment import Environment
from repolaw.system.files import write_whole

_SECRETS = ("*.env", ".env.*", "*.pem", "*.key", "*.p12", "id_rsa")
_NOT_SECRET = ("!*{example,sample,template}*", "!{testdata,fixtures,test,tests,_tests,__mocks__}")


def init(environment: Environment) -> list[str]:
    root = os.path.realpath(environment.folder)
    _refuse_to_overwrite(root, PROJECT)
    blank = load_workspace(root, environment, Cache(root, environment, enabled=False), {})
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


def _draft_policy(blank: Workspace) -> Draft:
    context = blank.context("check")
    draft = Draft()
    sources = _survey_code(context, draft)
    draft = _with_translations(blank, context, draft)
    if import_linter.TOOL not in draft.rules and tach.TOOL not in draft.rules:
        layers.suggest(context.view, sources, draft)
    _add_secrets(context, draft)
    _add_dependencies(context, draft)
    return draft


def _survey_code(context: FactContext, draft: Draft) -> list[str]:
    """Notes what kinds of code there are, and gives the files that the team wrote, without the tests."""
    code = [path for path in context.snapshot.files if registry.scanner_of(path)]
    sizes = Counter(registry.language_of(path).name for path in code)
    languages = ", ".join(f"{name} ({size})" for name, size in sizes.most_common())
    draft.seen.append(f"Languages: {languages or 'none with imports'}.")
    if not code and any(map(context.view.graph.gaps, context.snapshot.files)):
        draft.switch_off("no-cycles", "the imports of this repository's languages are not read")
        draft.notes.append("no-cycles is switched off, as it could read no file here")

    for group, fact in (("generated", files.file_generated), ("vendored", files.file_vendored)):
        found = _files_where(fact, context, code)
        if found:
            examples = f"{counted(len(found), 'file')}, such as {found[0]}"
            draft.seen.append(f"Seen as {group}: {examples}. A group `{group}` adds more.")
        code = sorted(set(code) - set(found))
    return [path for path in code if not registry.is_test(path)]


def _files_where(fact: Callable[[FactContext, str], bool], context: FactContext, paths: list[str]) -> list[str]:
    found = []
    for path in paths:
        with suppress(UndecidedError):
            if fact(context, path):
                found.append(path)
    return found


def _with_translations(blank: Workspace, context: FactContext, draft: Draft) -> Draft:
    """Another tool's settings may hold anything, so a translation is kept only if it loads."""
    for tool in (import_linter, tach, depguard):
        trial = deepcopy(draft)
        try:
            tool.translate(context.view, trial)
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


def _add_secrets(context: FactContext, draft: Draft) -> None:
    paths = [*context.snapshot.files, *_ignored_paths(context)]
    secrets = [path for path in paths if patterns.winner([*_SECRETS, *_NOT_SECRET], [path])]
    in_use = [pattern for pattern in _SECRETS if patterns.winner([pattern], secrets)]
    if in_use:
        comment = "Strictly: nobody edits these through an agent, or commits them."
        draft.group("secret", [*in_use, *_NOT_SECRET], comment)
    exposed = [path for path in secrets if context.snapshot.is_file(path)]
    if exposed:
        draft.notes.append(
            f"git does not ignore {counted(len(exposed), 'secret file')}, such as {exposed[0]}, and a"
            " commit that changes one is strictly forbidden and cannot be baselined. Ignore it and run"
            f' `git rm --cached` on it, or add "!{exposed[0]}" to the group `secret`'
        )


def _ignored_paths(context: FactContext) -> list[str]:
    git = context.snapshot.git
    if not git:
        return []
    return [path for path, state in git.status().items() if state == IGNORED]


def _add_dependencies(context: FactContext, draft: Draft) -> None:
    names: set[str] = set()
    for path in context.snapshot.files:
        if registry.manifest_reader(path) and not registry.is_test(path):
            with suppress(UndecidedError):
                names |= dependencies.declared(context.snapshot, path)
    rows = [Target.package(name).text for name in sorted(names)]
    draft.table("approved_dependency", rows, "Today's. Adding another is a question.")
    draft.notes.append(f"approved dependencies: {len(names)}")
