"""`init`: a first policy with what the team has already chosen, or the repository already keeps."""

import os
from collections import Counter
from contextlib import suppress

from repolaw.actions import dependencies
from repolaw.adoption import layers, translations
from repolaw.adoption.draft import Draft, one_line
from repolaw.adoption.survey import survey
from repolaw.authoring import ledger
from repolaw.facts.context import FactContext
from repolaw.languages import registry
from repolaw.model import patterns
from repolaw.model.errors import NoPolicyError, RepolawError, UndecidedError
from repolaw.model.rules import PROJECT, RULES
from repolaw.model.rulings import Report
from repolaw.model.targets import Target
from repolaw.model.values import counted
from repolaw.policy import roots
from repolaw.queries import standing
from repolaw.queries.workspace import Workspace, load_workspace
from repolaw.repo.git import IGNORED, find_top
from repolaw.repo.work_tree import WorkTree
from repolaw.store.cache import Cache
from repolaw.system.environment import Environment
from repolaw.system.files import write_whole

_SECRETS = ("*.env", ".env.*", "*.pem", "*.key", "*.p12", "id_rsa")
_NOT_SECRET = ("!*{example,sample,template}*", "!{testdata,fixtures,test,tests,_tests,__mocks__}")
_MOST_UNTRANSLATED = 8
_OF_A_TEAM = "# This team's decisions. The root's rules apply here too, and paths start at this folder.\nversion: 1\n"
_TO_SWITCH_ON = "Remove this line to switch it on"


def init(environment: Environment) -> list[str]:
    """Returns the lines to show."""
    root = os.path.realpath(environment.folder)
    _refuse_to_overwrite(root, PROJECT)
    if outer := _including_root(root):
        write_whole(os.path.join(root, PROJECT), _OF_A_TEAM.encode())
        return [f"wrote {PROJECT}, as a team's: {outer} includes this folder", f"Put the team's rules below {RULES}."]
    blank = load_workspace(root, environment, Cache(root, environment, enabled=False), {})
    draft = _draft_policy(blank)
    written = draft.files()
    _refuse_to_overwrite(root, *written)
    workspace = blank.under(written)  # raises if the policy does not load, so that nothing is written
    for path, content in reversed(written.items()):
        write_whole(os.path.join(root, path), content)
    return [f"wrote {', '.join(written)}", *_account(draft), "", *_next_steps(workspace)]


def _including_root(folder: str) -> str | None:
    with suppress(NoPolicyError):
        outer = roots.find_root(os.path.dirname(folder))
        below = os.path.relpath(folder, outer)
        if find_top(outer) == find_top(folder) and roots.includes(WorkTree(outer, None), below):
            return outer
    return None


def _refuse_to_overwrite(root: str, *paths: str) -> None:
    for path in paths:
        if os.path.lexists(os.path.join(root, path)):
            raise RepolawError(f"{path} exists, and `init` overwrites nothing", "edit it, or move it away first")


def _draft_policy(blank: Workspace) -> Draft:
    context = blank.context("check")
    policy = blank.under(Draft().files()).policy
    draft = Draft(taken=[*policy.facts, *(rule.id for rule in policy.rules)])
    found = survey(context)
    draft.seen += found.lines

    translated = translations.translate_all(blank, context.view, draft)
    draft = translated.draft
    draft.switched_on += [f"{counted(len(ids), 'rule')} from {tool}" for tool, ids in draft.rule_ids.items()]
    report = _check(blank.under(draft.files()))
    translated.add_exceptions(context.view, report)

    if not draft.rule_ids:
        layers.offer(context.view, found, draft)
    _settle_cycles(report, draft)
    _offer_tests(report, draft)
    draft.switched_on.append("agents do not edit generated or vendored files")
    _add_secrets(context, draft)
    _add_dependencies(context, draft)
    _offer_review(draft)
    return draft


def _check(workspace: Workspace) -> Report:
    return standing.check_all(workspace, workspace.context("check"), on_demand=True, tells_unused=False)


def _outcomes(report: Report, rule: str) -> Counter[str]:
    return Counter(bearing.outcome for _, bearing in report.bearings() if bearing.rule == rule)


def _settle_cycles(report: Report, draft: Draft) -> None:
    outcomes = _outcomes(report, "no-cycles")
    if outcomes["applied"]:
        state = f"{counted(outcomes['applied'], 'import')} on cycles today"
        draft.switch_off("no-cycles", f"{state}. {_TO_SWITCH_ON}")
        draft.offered.append(f"no-cycles: {state}")
    elif outcomes["undecided"]:
        draft.switch_off("no-cycles", "the imports of this repository's languages are not read")
        draft.notes.append("no-cycles is switched off, as it could read no file here")
    else:
        draft.switched_on.append("no-cycles, as there are none")


def _offer_tests(report: Report, draft: Draft) -> None:
    untested = _outcomes(report, "code-has-tests")["advised"]
    state = f"{counted(untested, 'file')} without a test of that name"
    draft.switch_off("code-has-tests", f"{state}. {_TO_SWITCH_ON}")
    if untested:
        draft.offered.append(f"code-has-tests: {state}")


def _offer_review(draft: Draft) -> None:
    offer = Draft()
    offer.sections["tables"] += [
        "  # With `process` under `use`: a pull request that may loosen this policy needs its owner's approval.",
        "  policy_changes: review",
    ]
    draft.offer(offer)
    draft.offered.append("policy_changes: an owner approves each change that may loosen the policy")


def _add_secrets(context: FactContext, draft: Draft) -> None:
    paths = [*context.snapshot.files, *_ignored_paths(context)]
    secrets = [path for path in paths if patterns.winner([*_SECRETS, *_NOT_SECRET], [path])]
    exposed = [path for path in secrets if context.snapshot.is_file(path)]
    in_use = [pattern for pattern in _SECRETS if patterns.winner([pattern], secrets)]
    if in_use:
        comment = "Agents may not edit these and nobody may commit them. There are no exceptions."
        draft.group("secret", [*in_use, *_NOT_SECRET], comment)
        draft.switched_on.append(f"secrets ({', '.join(in_use)}) are not edited by agents, or committed")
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
        if registry.manifest_reader(path, context.snapshot) and not registry.is_test(path):
            with suppress(UndecidedError):
                names |= dependencies.declared(context.snapshot, path)
    rows = [Target.package(name).text for name in sorted(names)]
    draft.table("approved_dependency", rows, "Today's dependencies. Adding another needs approval.")
    draft.switched_on.append(f"adding a dependency to today's {len(names)} needs approval")


def _account(draft: Draft) -> list[str]:
    untranslated = draft.untranslated
    if len(untranslated) > _MOST_UNTRANSLATED + 1:
        more = len(untranslated) - _MOST_UNTRANSLATED
        untranslated = [*untranslated[:_MOST_UNTRANSLATED], f"{more} more, which {PROJECT} lists"]
    lines = [f"  {line}" for line in draft.seen]
    for heading, entries in (("Switched on:", draft.switched_on), ("Suggested in project.yaml:", draft.offered)):
        if entries:
            lines += [heading, *(f"  {entry}" for entry in entries)]
    lines += [f"Not translated: {one_line(setting)}" for setting in untranslated]
    return lines + [f"Note: {note}" for note in dict.fromkeys(draft.notes)]


def _next_steps(workspace: Workspace) -> list[str]:
    return [_step_for_the_check(_check(workspace)), *_steps_for_the_guides(workspace)]


def _step_for_the_check(report: Report) -> str:
    if report.verdict != "permitted":
        return "Next: fix what `repolaw check` finds, or run `repolaw baseline`. Then `repolaw install git`."
    if not report.rules:
        return "Next: `repolaw check` has no rule about files yet. Switch on a suggestion, or write a rule."
    return "Next: `repolaw check` passes today, and `repolaw install git` keeps it so."


def _steps_for_the_guides(workspace: Workspace) -> list[str]:
    try:
        found = ledger.account(workspace)
    except RepolawError as error:
        return [f"`repolaw guide` lists the directives in your guides, but {error.message}."]
    if not found.counts:
        return ["Write the team's rules in AGENTS.md or CONTRIBUTING.md, and `repolaw guide` shows which are enforced."]
    first, *others = found.files
    guides = f"{first} has"
    if others:
        guides = f"{first} and {counted(len(others), 'other guide')} have"
    return [
        f"{guides} {counted(found.counts.total(), 'directive')}. `repolaw guide` lists them, and",
        "`repolaw install skill` teaches your coding agent to turn them into rules.",
    ]
