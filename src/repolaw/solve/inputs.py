"""The text that clingo is given: the engine, the rules in play, the actions, and the facts that are loaded in bulk."""

from collections.abc import Iterable, Iterator

from repolaw.facts import bulk
from repolaw.facts.gaps import package_gap
from repolaw.facts.view import View
from repolaw.model.actions import FINDING_KINDS
from repolaw.model.conditions import Lookup
from repolaw.model.rules import Rule
from repolaw.model.targets import UNKNOWN
from repolaw.solve import solver, terms
from repolaw.solve.evidence import Evidence
from repolaw.solve.numbering import ActionTable
from repolaw.solve.program import behind_gap, by_names, by_unread_package
from repolaw.solve.terms import fact, value

Subjects = list[tuple[View, list[str]]]


def for_judging(evidence: Evidence, engine_files: Iterable[str], more: Iterable[str] = ()) -> solver.Source:
    rules = [evidence.program.compiled[id].text for id in evidence.rules]
    lines = ["% The actions, and what is known of them."]
    subjects = _subjects(evidence)
    lines += _action_facts(evidence.table)
    lines += _membership_facts(evidence, subjects)
    lines += _name_facts(evidence)
    lines += _gap_facts(evidence)
    lines += _unread_package_facts(evidence, subjects)
    return solver.assemble(engine_files, [*lines, *more], rules)


def for_screening(evidence: Evidence, engine_files: Iterable[str], more: Iterable[str]) -> solver.Source:
    """With each rule's guard for its conditions. An unknown target stands for any at all here, and not for a gap."""
    compiled = [evidence.program.compiled[id] for id in evidence.rules]
    rules = [each.guard or each.text for each in compiled]
    subjects = _subjects(evidence)
    lines = list(_action_facts(evidence.table))
    lines += _membership_facts(evidence, subjects)
    lines += _name_facts(evidence)
    lines += _unread_package_facts(evidence, subjects)
    return solver.assemble(engine_files, [*lines, *more], rules)


def _action_facts(table: ActionTable) -> Iterator[str]:
    actions = table.actions[1:]
    kinds = {kind: terms.term(kind) for kind in sorted({action.kind for action in actions})}
    names = {name: value(name) for name in {name for action in actions for name in (action.target, action.file)}}
    names[UNKNOWN] = terms.UNKNOWN
    for kind in kinds:
        yield fact("kind", kind)
        if kind in FINDING_KINDS:
            yield fact("describes_repository", kind)
    for number, action in enumerate(actions, 1):
        target = names[action.target]
        file = names[action.file or action.target]
        context = table.context_numbers[number]
        yield fact("action", number, table.wholes[number], kinds[action.kind], target, file, context)
        for flag in action.flags:
            yield fact("flag", number, flag)


def _subjects(evidence: Evidence) -> Subjects:
    """The names to classify, each in the view of the last action that has it: a change can rename a module."""
    table = evidence.table
    classifying = [rule for rule in evidence.rules.values() if evidence.program.compiled[rule.id].bulk]
    kinds = {kind for rule in classifying for kind in rule.kinds}
    context_of = {}
    for action, context in zip(table.actions, table.context_numbers, strict=True):
        if action.kind in kinds:
            context_of[action.target] = context_of[action.file] = context
    by_context: dict[int, list[str]] = {}
    for name in sorted(context_of.keys() - {"", UNKNOWN}):
        by_context.setdefault(context_of[name], []).append(name)
    return [(table.contexts[context].view, names) for context, names in by_context.items()]


def _bulk_lookups(evidence: Evidence, rules: Iterable[Rule]) -> dict[str, Lookup]:
    return {predicate: lookup for rule in rules for predicate, lookup in evidence.program.compiled[rule.id].bulk}


def _membership_facts(evidence: Evidence, subjects: Subjects) -> Iterator[str]:
    for predicate, lookup in _bulk_lookups(evidence, evidence.rules.values()).items():
        for view, names in subjects:
            for path, member in bulk.memberships(lookup, names, view):
                yield fact(predicate, value(path), value(member))


def _name_facts(evidence: Evidence) -> Iterator[str]:
    """For each import that the policy tells apart by its names: what it is in."""
    lookups = _bulk_lookups(evidence, (rule for rule in evidence.rules.values() if "import" in rule.kinds))
    for number, action in enumerate(evidence.table.actions):
        if not action.full_names:
            continue
        view = evidence.table.context(number).view
        yield fact("told_apart", number)
        for predicate, lookup in lookups.items():
            for member in bulk.memberships_by_name(lookup, action, view):
                yield fact(by_names(predicate), number, value(member))


def _gap_facts(evidence: Evidence) -> Iterator[str]:
    """For each action that stands for imports or files that were not seen: what those may be in."""
    lookups = {}
    for kind in ("keep", "import"):
        lookups[kind] = _bulk_lookups(evidence, (rule for rule in evidence.rules.values() if kind in rule.kinds))
    for number, action in enumerate(evidence.table.actions):
        if action.target != UNKNOWN:
            continue
        view = evidence.table.context(number).view
        gaps = view.gaps_behind(action)
        if not gaps:
            continue
        for weight in sorted({gap.weight for gap in gaps}):
            yield fact("gap", number, weight)
        for predicate, lookup in lookups[action.kind].items():
            for side, member, weight in bulk.behind_gaps(lookup, action, view):
                yield fact(behind_gap(predicate), number, terms.symbol(side), value(member), weight)


def _unread_package_facts(evidence: Evidence, subjects: Subjects) -> Iterator[str]:
    """The files that only may be in a group or a pattern. For an import, `_gap_facts` weighs that."""
    for rule in evidence.rules.values():
        if rule.kinds == ("import",):
            continue
        for predicate, lookup in evidence.program.compiled[rule.id].bulk:
            for view, names in subjects:
                for path, member in view.gap_reach.packages(bulk.members_of(lookup, view), names):
                    [weight] = evidence.doubts.add(rule.id, {"target": path}, [package_gap(path).doubt(path)])
                    yield fact(by_unread_package(predicate), value(path), value(member), weight)
