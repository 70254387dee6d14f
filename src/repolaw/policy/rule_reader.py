"""What rules of every family have: an id, kinds of action, conditions, provenance and examples."""

import re
from collections.abc import Sequence

from repolaw.formats import nodes
from repolaw.model.actions import FINDING_KINDS, KINDS, Kind, NamedKind, target_shape
from repolaw.model.conditions import Constant, Lookup, Node, Step, Variable, binds, lookups
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import VERBS, Rule
from repolaw.model.values import PLACEHOLDER
from repolaw.policy import (
    action_types,
    arguments,
    checker,
    examples,
    faults,
    keys,
    picking,
    planner,
    provenance,
    scopes,
    team_scopes,
    written,
)
from repolaw.policy.check_context import Names
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.syntax import ConditionError
from repolaw.policy.written import Written

_RULE_ID = r"\w[\w./:-]*"
_BUILT_IN_PLACEHOLDERS = ("target", "file", "kind", "price", "match")
OWN_PLACEHOLDERS = (*_BUILT_IN_PLACEHOLDERS, "actor")
_ALWAYS = Lookup("always", ())
_ACTOR_LABEL = Lookup("actor.label", (Variable("actor"),))


class RuleReader:
    def __init__(self, fields: Fields, names: Names, pack: str, ignore: tuple[str, ...] = ()) -> None:
        self.fields = fields
        self.names = names
        self.pack = pack
        self.ignore = ignore  # a team's or a shared pack's own

    def knowing(self, names: Names) -> "RuleReader":
        return RuleReader(self.fields, names, self.pack, self.ignore)

    def rule_id(self, node: nodes.Node | None) -> str:
        text = self.fields.text(node, "`id`")
        if isinstance(node, nodes.Text) and not re.fullmatch(_RULE_ID, text):
            self.fields.refuse(node.place, f"`{text}` cannot be a rule's id", "use letters, digits, `-` and `_`")
        if not text:
            return ""
        return self.fields.origin.prefix + text

    def kinds(self, node: nodes.Node) -> tuple[Kind, ...]:
        if not self.fields.items(node):
            self.fields.refuse(node.place, "no kind of action is named", "name one, such as `write`")
        named = self.fields.choices(node, keys.KIND.including(self.names.kinds))
        return tuple(map(NamedKind, named))

    def kinds_or_types(self, node: nodes.Node | None) -> tuple[tuple[Kind, ...], list[Written]]:
        """The kinds that are meant, and the condition that a type such as `fs.overwrite` puts on them."""
        if node is None:
            every_kind = (*KINDS, *self.names.kinds)
            return tuple(NamedKind(kind) for kind in every_kind if kind not in FINDING_KINDS), []
        if not self.fields.items(node):
            self.fields.refuse(node.place, "no kind of action is named", "name one, such as `delete`")
        named = self.fields.choices(node, keys.KIND_OR_TYPE.including(self.names.kinds))
        meanings = action_types.meanings(named)
        alternatives = []
        for text in action_types.alternatives(meanings):
            alternatives += written.parsed(self.fields, text, node.place)
        kinds = tuple(dict.fromkeys(NamedKind(meaning.kind) for meaning in meanings))
        return kinds, written.joined("or", alternatives)

    def completed(
        self,
        rule: Rule,
        entry: Mapping,
        *,
        wording: Sequence[nodes.Node | None] = (),
        first_conditions: Sequence[Written] = (),
    ) -> Rule:
        """The rule with the keys that every family has. `wording` is its text that may hold placeholders."""
        fields = self.fields
        texts = [node for node in wording if isinstance(node, nodes.Text)]
        rule = self._with_conditions(rule, entry, texts, first_conditions)
        steps = rule.steps
        rule = rule._replace(
            steps=tuple(step for step in steps if step.node != _ALWAYS),
            reads=_facts_read(steps),
            status=fields.choice(entry.get("status"), keys.STATUS) or "active",
            **provenance.sources(fields, entry.get("source")),
            picks=picking.picks(steps, rule.kinds, self.names.facts),
            patterns=picking.patterns(steps, self.names.groups),
            scope=scopes.of_paths(steps, self.names.groups) if rule.verb in VERBS else (),
            commands=scopes.commands(steps),
            ways_out=scopes.ways_out(steps, self.names.facts) if rule.verb in VERBS else (),
            pack=self.pack,
            examples=examples.read(fields, entry.get("examples")),
            details=provenance.details(fields, entry) | rule.details,
            team=fields.origin.team,
            paths_from=fields.origin.team,
        )
        if ignoring := team_scopes.not_ignored(self.ignore, rule.kinds):
            rule = narrowed(rule, Step(ignoring, f"ignore: {', '.join(self.ignore)}", rule.place.line))
        if rule.team and rule.kinds:
            return self._kept_to_the_folder(rule)
        return rule

    def _kept_to_the_folder(self, rule: Rule) -> Rule:
        """A permit is for what lies wholly in the team's folder, so that it lifts nothing outside."""
        is_permit = rule.verb == "permit"
        placeless = [kind for kind in rule.kinds if kind not in team_scopes.IN_A_FOLDER]
        if not is_permit:
            placeless = [kind for kind in placeless if kind != "repo"]
        if placeless and not self.pack and (rule.verb in VERBS or len(placeless) == len(rule.kinds)):
            hint = "write `run`, for each command of the line" if "shell" in placeless else "move the rule to the root"
            self.fields.refuse(
                rule.place, f"`{placeless[0]}` is not tied to a folder, so a team cannot have a rule about it", hint
            )
        nodes = [step.node for step in rule.steps]
        for pattern in team_scopes.patterns_outside(rule.team, nodes, rule.kinds):
            if not self.pack:
                message = f"`{pattern}` lies outside {rule.team}, so this rule could never match it"
                self.fields.refuse(rule.place, message, "move the rule to the root")
        if not is_permit and team_scopes.is_tied_to(rule.team, nodes, rule.kinds, self.names.facts):
            return rule
        inside = team_scopes.inside(rule.team, rule.kinds, wholly=is_permit)
        if inside == _ALWAYS:
            return rule
        return narrowed(rule, Step(inside, f"inside {rule.team}/", rule.place.line))

    def _with_conditions(
        self, rule: Rule, entry: Mapping, texts: list[nodes.Text], first_conditions: Sequence[Written]
    ) -> Rule:
        fields = self.fields
        earlier_problems = len(fields.problems)
        all_conditions = [*first_conditions, *conditions(fields, entry)]
        syntax = syntax_objects(fields, entry.get("syntax"))
        steps = self._target_steps(entry.get("target"), rule.kinds)
        checked = checker.check(
            fields,
            self.names,
            all_conditions,
            kinds=rule.kinds or tuple(KINDS),
            syntax=syntax,
            mentions=" ".join([*texts, *(condition.text for condition in all_conditions)]),
        )
        steps += checked.steps
        if any("${actor}" in text for text in texts):
            steps.append(Step(_ACTOR_LABEL, "actor", rule.place.line))
        shown = _shown_variables(steps)

        # With a condition refused or waiting for a name, what it would have bound looks unbound.
        if len(fields.problems) == earlier_problems and not checked.needs:
            steps = self._planned(steps, rule.place)
            self._check_placeholders(texts, shown)
            if not self.pack and entry.get("status") != "deprecated":
                elsewhere = " ".join([*texts, *syntax.values()])
                fields.faults += faults.lone_variables(rule.id, all_conditions, elsewhere)
        return rule._replace(
            steps=tuple(steps),
            shown=tuple((name, checked.types.get(name, "any")) for name in shown),
            needs=checked.needs,
        )

    def _planned(self, steps: list[Step], place: Place) -> list[Step]:
        try:
            return list(planner.plan(steps, self.names.facts))
        except planner.UnboundError as error:
            others = _team_variables(steps) - {error.name}
            hint = suggest(error.name, others, "bind it with a fact, write `_` for any value, or quote a constant")
            line = steps[error.index].line
            self.fields.refuse(Place(place.file, line), f"nothing binds `{error.name}`", hint)
            return steps

    def _check_placeholders(self, texts: list[nodes.Text], bound: list[str]) -> None:
        known = [*bound, *_BUILT_IN_PLACEHOLDERS]
        for text in texts:
            for name in PLACEHOLDER.findall(text):
                if name not in known:
                    self.fields.refuse(text.place, f"nothing binds `${{{name}}}`", suggest(name, known))

    def _target_steps(self, node: nodes.Node | None, kinds: tuple[Kind, ...]) -> list[Step]:
        """`target:` is a condition whose kind of pattern depends on the kind of action."""
        if node is None or not kinds:
            return []
        has_paths = any(target_shape(kind) == "path" for kind in kinds)
        patterns = self.fields.path_patterns(node, "`target`", paths=has_paths)
        if not self.fields.items(node):
            self.fields.refuse(node.place, "`target` has no patterns", "add one, or remove the key")
        as_written = tuple(str(text) for text in self.fields.items(node))
        branches: dict[Kind, tuple[Node, ...]] = {}
        for kind in kinds:
            shape = target_shape(kind)
            wanted = patterns if shape == "path" else as_written
            branches[kind] = (Lookup(scopes.TARGET_MATCHERS[shape], (Variable("target"), Constant(wanted))),)
        condition = team_scopes.by_kind(branches)
        return [Step(condition, f"target: {', '.join(patterns)}", node.place.line)]


def narrowed(rule: Rule, step: Step) -> Rule:
    """With a first condition that its author did not write. Whether it picks its files out stays as it was."""
    steps = (step, *rule.steps)
    return rule._replace(steps=steps, reads=_facts_read(steps), scope=(*scopes.of_paths([step], {}), *rule.scope))


def _team_variables(steps: Sequence[Step]) -> set[str]:
    """The variables that the steps bind, without repolaw's own and the helpers."""
    bound = set()
    for step in steps:
        bound |= binds(step.node)
    return {name for name in bound if name[0].isupper()}


def _shown_variables(steps: Sequence[Step]) -> list[str]:
    shown = sorted(_team_variables(steps))
    if steps and steps[-1].text == "actor":
        shown.append("actor")
    return shown


def _facts_read(steps: Sequence[Step]) -> tuple[tuple[str, str], ...]:
    read = set()
    for step in steps:
        for lookup in lookups(step.node):
            read.add((lookup.fact, _subject(lookup)))
    return tuple(sorted(read))


def _subject(lookup: Lookup) -> str:
    if lookup.arguments and isinstance(lookup.arguments[0], Variable):
        return lookup.arguments[0].name
    return ""


def syntax_objects(fields: Fields, node: nodes.Node | None) -> dict[str, str]:
    """The ast-grep rule objects under `syntax`, in JSON."""
    found = {}
    for name, rule in fields.mapping(node, keys.SYNTAX).items():
        try:
            found[str(name)] = arguments.rule_object(nodes.plain(rule), f"`{name}`")
        except ConditionError as error:
            fields.refuse(rule.place, error.message, error.help)
            found[str(name)] = "{}"
    return found


def conditions(fields: Fields, entry: Mapping) -> list[Written]:
    when = written.conditions(fields, entry.get("when"), "when")
    unless = written.conditions(fields, entry.get("unless"), "unless")
    return [*when, *map(written.negated, unless)]
