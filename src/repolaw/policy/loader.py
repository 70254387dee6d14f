"""The files of `.repolaw/` and the packs that they use, to one checked policy."""

import graphlib
from collections.abc import Iterator

from repolaw.formats import nodes
from repolaw.model import shipped
from repolaw.model.actions import KINDS, OWN_KIND
from repolaw.model.errors import Place, PolicyError, suggest
from repolaw.model.rules import BASELINE, FOLDER, PROJECT, STATUSES, VERBS, Exemption, Policy, Rule
from repolaw.model.values import decode
from repolaw.policy import baseline, expected, families, faults, rule_reader, written
from repolaw.policy.checker import Checker, Macro, Names
from repolaw.policy.fields import Fields
from repolaw.policy.project import EXCEPTION_KEYS, Project

_FILE_KEYS = ("version", "expects", "rules")


def load(files: dict[str, bytes]) -> Policy:
    """Raises PolicyError with every problem at once."""
    loader = _Loader(files)
    policy = loader.policy()
    if problems := loader.fields.problems:
        lines = {path: decode(data).split("\n") for path, data in loader.files.items()}
        raise PolicyError(
            problem._replace(excerpt="".join(lines[path][line - 1 : line])[:200] if line and path in lines else "")
            for problem in problems
            for path, line in [problem.place]
        )
    return policy


class _Loader:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = dict(files)
        self.fields = Fields()
        self.unreadable = False
        self.project = Project(self.fields, self.documents(PROJECT))
        self.blind = self.unreadable  # every use of a group would now be a second, misleading error

    def documents(self, path: str) -> list[nodes.Node]:
        try:
            return nodes.documents(path, self.files.get(path, b""))
        except PolicyError as error:
            self.fields.problems += error.problems
            self.unreadable = True
            return []

    def policy(self) -> Policy:
        project, fields = self.project, self.fields
        rules: list[Rule] = []
        for pack in project.packs:
            self.files[path := f"packs/{pack}.yaml"] = shipped.read(f"rules/{pack}.yaml").encode()
            own = len(fields.patterns)
            rules += self.rules([path], pack)
            del fields.patterns[own:]
        for path in self.files:
            if path.startswith(FOLDER) and not path.startswith(f"{FOLDER}/rules/") and path not in (PROJECT, BASELINE):
                hint = suggest(path, (PROJECT, BASELINE), f"rules belong below {FOLDER}/rules/")
                fields.refuse(Place(path), "repolaw would not read this file", hint)
        rules += self.rules([path for path in self.files if path.startswith(f"{FOLDER}/rules/")], "")
        by_id: dict[str, Rule] = {}
        for rule in rules:
            if (first := by_id.setdefault(rule.id, rule)) is not rule and rule.id:
                hint = "choose another id" + (", or change the pack's rule under `adjust`" if first.pack else "")
                fields.refuse(rule.place, f"the id `{rule.id}` is already used at {first.place}", hint)
        exceptions: tuple[Exemption, ...] = ()
        if not self.unreadable:
            self.check_overrides(by_id)
            self.adjust(by_id)
            exceptions = tuple(self.exceptions(by_id))
        if not fields.problems:
            teams = [rule for rule in by_id.values() if not rule.pack and rule.in_force]
            fields.faults += [fault for rule in teams for fault in faults.of_rule(rule, project.facts)]
            fields.faults += expected.unread(project, list(by_id.values()))
        return Policy(
            tuple(by_id.values()),
            project.facts,
            project.groups,
            project.tables,
            exceptions,
            project.kinds,
            project.ignore,
            families.settings(fields, project.top),
            baseline.read(fields, self.documents(BASELINE)),
            tuple(dict.fromkeys(fields.patterns)),
            tuple(sorted(set(fields.faults))),
        )

    def entries(self, paths: list[str], expects: dict[str, str]) -> Iterator[nodes.Pairs]:
        for document in [document for path in paths for document in self.documents(path)]:
            listed: nodes.Node | None = document
            if isinstance(document, nodes.Pairs) and "rules" in document:
                top = self.fields.mapping(document, "a rule file", _FILE_KEYS)
                self.fields.version(top.get("version"))
                expects |= {str(k): str(v) for k, v in self.fields.mapping(top.get("expects"), "`expects`").items()}
                listed = top["rules"]
            for entry in self.fields.items(listed):
                if isinstance(entry, nodes.Pairs):
                    yield entry
                else:
                    self.fields.refuse(entry.place, "this is not a rule", "start a rule with `- id: …`")

    def rules(self, paths: list[str], pack: str) -> list[Rule]:
        """A pack's macros are its own, and so are the team's."""
        project = self.project
        names = Names(project.facts, project.groups, {}, project.kinds, {})
        entries = list(self.entries(paths, names.expected))
        if self.blind:
            return []
        heads = [head for entry in entries if "define" in entry for head in self.define(entry, names)]
        if not pack:
            Checker(self.fields, names, tuple(KINDS), {}, "").steps(heads)  # a macro that no rule uses is checked too
        reader = rule_reader.RuleReader(self.fields, names, pack)
        return [rule for entry in entries if "define" not in entry and (rule := families.read(reader, entry))]

    def define(self, node: nodes.Pairs, names: Names) -> list[written.Written]:
        entry = self.fields.mapping(node, "a macro", ("define", "when", "unless", "syntax", "rationale"))
        heads = written.parsed(self.fields, self.fields.text(entry["define"], "`define`"), node.place)
        for head in heads:
            parameters = tuple(child.text for child in head.tree.children if child.kind == "variable")
            if head.tree.kind not in ("call", "word") or len(set(parameters)) != len(head.tree.children):
                self.fields.refuse(node.place, f"`{head.text}` is not a name with variables", "write `name(A, B)`")
                return []
            if "when" not in entry and "unless" not in entry:
                self.fields.refuse(node.place, f"the macro `{head.text}` has no conditions", "add `when:`")
            if node.place.file.startswith(FOLDER) and not self.project.is_free(
                nodes.text_at(head.tree.text, node.place)
            ):
                return []
            syntax = rule_reader.syntax_objects(self.fields, entry.get("syntax"))
            macro = Macro(parameters, rule_reader.conditions(self.fields, entry), syntax)
            if node.place.file.startswith(FOLDER):
                elsewhere = " ".join([*(f"${{{name}}}" for name in parameters), *syntax.values()])
                self.fields.faults += faults.lone_variables(head.tree.text, macro.body, elsewhere)
            names.macros.setdefault(head.tree.text, []).append(macro)
        unnamed = [
            head.tree._replace(children=tuple(c._replace(text="_") for c in head.tree.children)) for head in heads
        ]
        return [head._replace(tree=tree) for head, tree in zip(heads, unnamed, strict=True)]

    def named(self, id: str, place: Place, rules: dict[str, Rule]) -> Rule | None:
        if id not in rules:
            self.fields.refuse(place, f"there is no rule `{id}`", suggest(id, rules, "see `repolaw rules list`"))
        return rules.get(id)

    def check_overrides(self, rules: dict[str, Rule]) -> None:
        for rule in rules.values():
            for other in filter(None, (self.named(id, rule.place, rules) for id in rule.overrides)):
                faults = {
                    "only defeasible rules take part in `overrides`": {rule.strength, other.strength} != {"defeasible"},
                    "they share no kind of action": not set(rule.kinds) & set(other.kinds),
                    f"`{rule.verb}` does not overrule `{other.verb}`": not rule.may_overrule(other),
                }
                if reason := next((reason for reason, found in faults.items() if found), None):
                    hint = "permit overrides forbid and ask, and forbid overrides permit"
                    self.fields.refuse(rule.place, f"`{rule.id}` cannot override `{other.id}`: {reason}", hint)
        try:
            graphlib.TopologicalSorter({id: rule.overrides for id, rule in rules.items()}).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1]
            message = f"`overrides` goes round in a cycle: {' → '.join(reversed(cycle))}"
            self.fields.refuse(rules[cycle[0]].place, message, "decide which rule wins, and remove the other entry")

    def adjust(self, rules: dict[str, Rule]) -> None:
        fields = self.fields
        for id, node in fields.mapping(self.project.top.get("adjust"), "`adjust`").items():
            entry = fields.mapping(node, "an adjustment", ("verb", "status", "source"))
            if not (rule := self.named(id, node.place, rules)):
                continue
            if rule.strength == "strict" and set(entry) - {"source"}:
                fields.refuse(node.place, f"`{id}` is strict", "only its `source` can be adjusted")
            elif "verb" in entry and (rule.verb not in VERBS or rule.strength == "default"):
                fields.refuse(node.place, f"`{id}` has no verb to adjust", "adjust its `status` or `source`")
            rules[id] = rule._replace(
                verb=fields.choice(entry.get("verb"), "verb", VERBS, rule.verb),
                status=fields.choice(entry.get("status"), "status", STATUSES, rule.status),
                source=rule_reader.source(fields, entry.get("source")) or rule.source,
            )

    def exceptions(self, rules: dict[str, Rule]) -> Iterator[Exemption]:
        fields = self.fields
        for node in fields.items(self.project.top.get("exceptions")):
            entry = fields.mapping(node, "an exception", EXCEPTION_KEYS, ["rule", "reason"])
            if "rule" not in entry or not (rule := self.named(fields.text(entry["rule"], "`rule`"), node.place, rules)):
                continue
            if rule.strength == "strict" or rule.verb == "permit":
                what = "a permit" if rule.verb == "permit" else "strict"
                fields.refuse(node.place, f"`{rule.id}` is {what}, so no exception can cover it", "narrow the rule")
            for key in ("file", "target"):
                if key in entry and not fields.items(entry[key]):
                    fields.refuse(entry[key].place, f"`{key}` has no patterns", "add one, or remove the key")
            paths = any(KINDS.get(kind, OWN_KIND).target == "path" for kind in rule.kinds)
            own = len(fields.patterns)
            file = fields.path_patterns(entry.get("file"), "`file`")
            target = fields.path_patterns(entry.get("target"), "`target`", paths=paths)
            del fields.patterns[own:]
            reason, until = fields.prose(entry.get("reason"), "the reason"), fields.date(entry.get("until"), "`until`")
            only = fields.choice(entry.get("only"), "thing to cover", ("gaps",))
            yield Exemption(rule.id, file, target, reason, until, node.place, only == "gaps")
