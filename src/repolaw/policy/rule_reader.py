"""One entry of a rule file to a checked rule."""

import posixpath
import re
from typing import Any

from repolaw.formats import nodes
from repolaw.model.actions import KINDS, OWN_KIND
from repolaw.model.conditions import AnyOf, Constant, Lookup, Node, Step, Variable, binds, lookups
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import STATUSES, VERBS, Rule, Source
from repolaw.model.values import PLACEHOLDER
from repolaw.policy import arguments, examples, faults, picking, planner, written
from repolaw.policy.checker import Checker, Names
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.syntax import ConditionError

COMMON_KEYS = ("status", "declared_by", "declared_date", "last_reviewed", "rationale", "examples", "syntax", "source")
CONDITION_KEYS = ("target", "when", "unless")
KEYS = ("id", *VERBS, *CONDITION_KEYS, "strength", "overrides", "message", "remedy", *COMMON_KEYS)
_MATCHERS = {"path": "path.matches", "command": "command.fits", "ref": "ref.matches", "name": "name.matches"}
_STRENGTHS = {"forbid": "strict", "permit": "default"}


def source(fields: Fields, node: nodes.Node | None) -> Source | None:
    if node is None:
        return None
    entry = fields.mapping(node, "`source`", ("file", "quote", "url"))
    file, url = fields.text(entry.get("file"), "`file`"), fields.text(entry.get("url"), "`url`")
    if isinstance(node, nodes.Pairs) and not file and not url:
        fields.refuse(node.place, "`source` has no `file` and no `url`", "say where the rule is written down")
    file = posixpath.normpath(file.replace("\\", "/")) if file else ""
    if file.startswith(("/", "../", "~")):
        fields.refuse(
            entry["file"].place, f"`{file}` lies outside the root", "write the path from the root, or a `url`"
        )
    quote = fields.prose(entry.get("quote"), "the quote")
    if "quote" in entry and not quote:
        fields.refuse(entry["quote"].place, "the quote is empty", "quote a sentence, or remove the key")
    return Source(file, quote, url)


def syntax_objects(fields: Fields, node: nodes.Node | None) -> dict[str, str]:
    found = {}
    for name, rule in fields.mapping(node, "`syntax`").items():
        try:
            found[str(name)] = arguments.rule_object(nodes.plain(rule), f"`{name}`")
        except ConditionError as error:
            fields.refuse(rule.place, error.message, error.help)
            found[str(name)] = "{}"
    return found


def conditions(fields: Fields, entry: Mapping) -> list[written.Written]:
    unless = written.conditions(fields, entry.get("unless"), "unless")
    return [*written.conditions(fields, entry.get("when"), "when"), *map(written.negated, unless)]


def _subject(lookup: Lookup) -> str:
    return lookup.arguments[0].name if lookup.arguments and isinstance(lookup.arguments[0], Variable) else ""


class RuleReader:
    def __init__(self, fields: Fields, names: Names, pack: str) -> None:
        self.fields = fields
        self.names = names
        self.pack = pack

    def verdict_rule(self, node: nodes.Pairs) -> Rule | None:
        fields = self.fields
        entry = fields.mapping(node, "a rule", KEYS, ["id"])
        verbs = [verb for verb in VERBS if verb in entry]
        if len(verbs) != 1:
            said = f"has both `{verbs[0]}` and `{verbs[1]}`" if verbs else "has no verb"
            fields.refuse(node.place, f"the rule `{entry.get('id', '')}` {said}", "give one of " + ", ".join(VERBS))
            return None
        [verb] = verbs
        strength = fields.choice(entry.get("strength"), "strength", ("strict", "defeasible", "default"), "defeasible")
        if strength not in ("defeasible", _STRENGTHS.get(verb)):
            hint = "`strict` is for forbid, and `default` for permit"
            fields.refuse(entry["strength"].place, f"`{verb}` cannot have the strength `{strength}`", hint)
        rule = Rule(
            self.id(entry.get("id")),
            verb,
            self.kinds(entry[verb]),
            node.place,
            strength=strength,
            overrides=tuple(map(str, fields.texts(entry.get("overrides"), "`overrides`"))),
            message=fields.prose(entry.get("message"), "the message"),
            remedy=fields.prose(entry.get("remedy"), "the remedy"),
        )
        return self.completed(rule, entry, [entry.get("message"), entry.get("remedy")])

    def id(self, node: nodes.Node | None) -> str:
        id = self.fields.text(node, "`id`")
        if isinstance(node, nodes.Text) and not re.fullmatch(r"\w[\w./:-]*", id):
            self.fields.refuse(node.place, f"`{id}` cannot be a rule's id", "use letters, digits, `-` and `_`")
        return id

    def kinds(self, node: nodes.Node) -> tuple[str, ...]:
        if not self.fields.items(node):
            self.fields.refuse(node.place, "no kind of action is named", "name one, such as `write`")
        return self.fields.choices(node, "kind of action", (*KINDS, *self.names.kinds))

    def completed(
        self, rule: Rule, entry: Mapping, wording: list[nodes.Node | None], more: tuple[written.Written, ...] = ()
    ) -> Rule:
        """Add what every family has: conditions, provenance and examples."""
        fields = self.fields
        clean = len(fields.problems)
        texts = [node for node in wording if isinstance(node, nodes.Text)]
        all_written = [*more, *conditions(fields, entry)]
        mentions = " ".join([*texts, *(condition.text for condition in all_written)])
        syntax = syntax_objects(fields, entry.get("syntax"))
        checker = Checker(fields, self.names, rule.kinds or tuple(KINDS), syntax, mentions)
        steps = [*self.target(entry.get("target"), rule.kinds), *checker.steps(all_written)]
        if any("${actor}" in text for text in texts):
            steps.append(Step(Lookup("actor.label", (Variable("actor"),)), "actor", rule.place.line))
        bound = sorted(name for name in set().union(*(binds(step.node) for step in steps)) if name[0].isupper())
        bound += ["actor"] if steps and steps[-1].text == "actor" else []
        if len(fields.problems) == clean and not checker.needs:
            steps = self.planned(steps, rule.place)
            self.check_placeholders(texts, [*bound, "target", "file", "kind", "price"])
            if not self.pack and entry.get("status") != "deprecated":
                fields.faults += faults.lone_variables(rule.id, all_written, " ".join([*texts, *syntax.values()]))
        details: dict[str, Any] = {
            "rationale": fields.prose(entry.get("rationale"), "the rationale"),
            "declared_by": fields.text(entry.get("declared_by"), "`declared_by`"),
            "declared_date": fields.date(entry.get("declared_date"), "`declared_date`"),
            "last_reviewed": fields.date(entry.get("last_reviewed"), "`last_reviewed`"),
        }
        return rule._replace(
            steps=tuple(step for step in steps if step.node != Lookup("always", ())),
            shown=tuple((name, checker.types.known.get(name, "any")) for name in bound),
            reads=tuple(sorted({(each.fact, _subject(each)) for step in steps for each in lookups(step.node)})),
            status=fields.choice(entry.get("status"), "status", STATUSES, "active"),
            source=source(fields, entry.get("source")),
            picks=picking.picks(steps, rule.kinds, self.names.facts),
            patterns=picking.patterns(steps, self.names.groups),
            pack=self.pack,
            needs=tuple(dict.fromkeys(checker.needs)),
            examples=examples.read(fields, entry.get("examples")),
            details={key: value for key, value in details.items() if value} | rule.details,
        )

    def planned(self, steps: list[Step], place: Place) -> list[Step]:
        try:
            return list(planner.plan(steps, self.names.facts))
        except planner.UnboundError as error:
            others = [name for step in steps for name in binds(step.node) if name[0].isupper() and name != error.name]
            hint = suggest(error.name, others, "bind it with a fact, write `_` for any value, or quote a constant")
            self.fields.refuse(Place(place.file, steps[error.index].line), f"nothing binds `{error.name}`", hint)
            return steps

    def check_placeholders(self, texts: list[nodes.Text], known: list[str]) -> None:
        for text in texts:
            for name in PLACEHOLDER.findall(text):
                if name not in known and name != "match":
                    self.fields.refuse(text.place, f"nothing binds `${{{name}}}`", suggest(name, [*known, "match"]))

    def target(self, node: nodes.Node | None, kinds: tuple[str, ...]) -> list[Step]:
        """`target:` is a condition whose kind of pattern depends on the kind of action."""
        if node is None or not kinds:
            return []
        matchers = {kind: _MATCHERS[KINDS.get(kind, OWN_KIND).target] for kind in kinds}
        patterns = self.fields.path_patterns(node, "`target`", paths="path.matches" in matchers.values())
        if not self.fields.items(node):
            self.fields.refuse(node.place, "`target` has no patterns", "add one, or remove the key")
        branches = [
            (Lookup("kind", (Constant(kind),)), Lookup(fact, (Variable("target"), Constant(patterns))))
            for kind, fact in matchers.items()
        ]
        condition: Node = branches[0][1] if len(set(matchers.values())) == 1 else AnyOf(tuple(branches))
        return [Step(condition, f"target: {', '.join(patterns)}", node.place.line)]
