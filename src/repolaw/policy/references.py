"""What names a rule by its id, and who may lift whose rule: `overrides`, `adjust`, `exceptions` and `waivable`."""

import graphlib

from repolaw.formats.nodes import Node, Text
from repolaw.model import shipped, team_paths
from repolaw.model.actions import target_shape
from repolaw.model.conditions import Not, Step
from repolaw.model.errors import Place, suggest
from repolaw.model.rules import VERBS, Exemption, Rule, Waivable
from repolaw.model.targets import ancestors, is_within
from repolaw.policy import keys, provenance, rule_reader, team_scopes
from repolaw.policy.fields import Fields, Mapping
from repolaw.policy.origins import Origin
from repolaw.policy.project import Project


class References:
    def __init__(self, fields: Fields, rules: dict[str, Rule], projects: list[Project]) -> None:
        self.fields = fields
        self.rules = rules
        self.projects = projects
        self.exceptions: list[Exemption] = []
        self.waivable: list[Waivable] = []
        self._versions: dict[str, list[str]] = {}  # by a rule's id: those of the copies that teams have adjusted

    def resolve(self) -> None:
        """Adjustments come from the packs, then the root, which may make a rule overridable, and then the teams."""
        in_order = sorted(self.projects, key=lambda project: not project.origin.pack)
        written = list(self.rules.values())
        self._resolve_overrides()
        for project in in_order:
            with self.fields.reading(project.origin):
                self._adjust(project.origin, project.top.get("adjust"))
        self._check_authority_to_override(written)
        for project in self.projects:
            with self.fields.reading(project.origin):
                self._read_exceptions(project.origin, project.top.get("exceptions"))
                self._read_waivable(project.origin, project.top.get("waivable"))
        for id, rule in self.rules.items():
            overrides = tuple(version for other in rule.overrides for version in self._with_versions(other))
            self.rules[id] = rule._replace(overrides=overrides)

    def _with_versions(self, id: str) -> list[str]:
        return [id, *self._versions.get(id, ())]

    def version_at(self, id: str, path: str) -> str:
        """The id that a rule has for this file: that of the innermost copy, if teams have adjusted it there."""
        inside = [version for version in self._versions.get(id, ()) if is_within(path, self.rules[version].team)]
        return max(inside, key=len, default=id)

    def _named(self, origin: Origin, name: str) -> Rule | None:
        """A team or a pack names its own rules, and those of the teams around it, without their prefix."""
        prefixes = [origin.prefix, *(f"{folder}/" for folder in ancestors(origin.team) if folder), ""]
        return next((self.rules[prefix + name] for prefix in prefixes if prefix + name in self.rules), None)

    def _find(self, origin: Origin, name: str, place: Place) -> Rule | None:
        if rule := self._named(origin, name):
            return rule
        names = [id.removeprefix(origin.prefix) for id in self.rules]
        self.fields.refuse(place, f"there is no rule `{name}`", suggest(name, names, "see `repolaw rules list`"))
        return None

    def _may_lift(self, origin: Origin, rule: Rule, place: Place, deed: str) -> bool:
        """The root may lift any rule, and a pack its own. A team may also lift an outer one that is overridable."""
        if origin.is_root or _is_own(origin, rule):
            return True
        if origin.pack:
            hint = "leave that to the root"
            self.fields.refuse(place, f"a pack cannot {deed} `{rule.id}`, which is not its own", hint)
        elif rule.team and not is_within(origin.team, rule.team):
            self.fields.refuse(place, f"`{rule.id}` belongs to another team, and does not apply to {origin.team}")
        elif not rule.overridable:
            hint = f"its owner can allow that with `overridable: true`, {_where_to_allow(rule)}"
            if rule.strength == "strict":
                hint = "a strict rule has no exceptions"
            self.fields.refuse(place, f"the team {origin.team} cannot {deed} `{rule.id}`: it is not overridable", hint)
        else:
            return True
        return False

    # `overrides`

    def _resolve_overrides(self) -> None:
        for id, rule in self.rules.items():
            others = [self._find(_origin_of(rule), name, rule.place) for name in rule.overrides]
            for other in filter(None, others):
                if reason := _why_cannot_override(rule, other):
                    hint = "permit overrides forbid and ask, and forbid overrides permit"
                    self.fields.refuse(rule.place, f"`{rule.id}` cannot override `{other.id}`: {reason}", hint)
            self.rules[id] = rule._replace(overrides=tuple(other.id for other in others if other))
        _refuse_override_cycle(self.fields, self.rules)

    def _check_authority_to_override(self, written: list[Rule]) -> None:
        """By the names as they were written, which may now mean a copy that an outer team has adjusted."""
        for rule in written:
            for name in rule.overrides:
                if other := self._named(_origin_of(rule), name):
                    self._may_lift(_origin_of(rule), other, rule.place, "override")

    # `adjust`

    def _adjust(self, origin: Origin, section: Node | None) -> None:
        for name, node in self.fields.mapping(section, keys.ADJUST).items():
            entry = self.fields.mapping(node, keys.ADJUSTMENT)
            rule = self._find(origin, name, node.place)
            if not rule or not self._may_lift(origin, rule, node.place, "adjust"):
                continue
            adjusted = _adjusted_rule(self.fields, rule, entry, node.place)
            if origin.team and not _is_own(origin, rule):
                self._adjust_in_folder(origin, rule, adjusted, node.place)
            else:
                self.rules[rule.id] = adjusted

    def _adjust_in_folder(self, origin: Origin, rule: Rule, adjusted: Rule, place: Place) -> None:
        """The outer rule stays as it is outside the team's folder, and a copy takes its place inside."""
        if set(rule.kinds).isdisjoint(team_scopes.IN_A_FOLDER) or rule.verb not in VERBS:
            self.fields.refuse(place, f"`{rule.id}` is not tied to a folder, so a team cannot adjust it")
            return
        id = origin.prefix + rule.id.removeprefix(f"{rule.team}/")
        if id in self.rules:
            self.fields.refuse(place, f"the id `{id}` is already used at {self.rules[id].place}", "choose another")
            return
        inside = team_scopes.inside(origin.team, rule.kinds, wholly=True)
        self.rules[rule.id] = rule_reader.narrowed(rule, Step(Not((inside,)), f"outside {origin.team}/", 0))
        copy = rule_reader.narrowed(adjusted, Step(inside, f"inside {origin.team}/", 0))
        self.rules[id] = copy._replace(id=id, team=origin.team, examples=(), copy_of=rule.copy_of or rule.id)
        self._versions.setdefault(rule.id, [])
        for original, versions in self._versions.items():  # a copy of a copy is a version of the first rule too
            if rule.id == original or rule.id in versions:
                versions.append(id)

    # `exceptions` and `waivable`

    def _read_exceptions(self, origin: Origin, section: Node | None) -> None:
        fields = self.fields
        for node in fields.items(section):
            entry = fields.mapping(node, keys.EXCEPTION)
            if "rule" not in entry:
                continue
            rule = self._find(origin, fields.text(entry["rule"], "`rule`"), node.place)
            if not rule or not self._may_lift(origin, rule, node.place, "make an exception to"):
                continue
            _refuse_if_nothing_excuses(fields, rule, node.place, "exception")
            exception = _exception(fields, rule, entry, node.place)
            if origin.team and not _is_own(origin, rule):
                exception = _kept_to_the_folder(fields, exception, origin.team)
            self.exceptions += [exception._replace(rule=id) for id in self._with_versions(rule.id)]

    def _read_waivable(self, origin: Origin, section: Node | None) -> None:
        for name in self.fields.texts(section, "`waivable`"):
            rule = self._find(origin, str(name), name.place)
            if rule and self._may_lift(origin, rule, name.place, "allow waivers of"):
                _refuse_if_nothing_excuses(self.fields, rule, name.place, "waiver")
                _refuse_if_not_about_code(self.fields, rule, name)
                self.waivable += [Waivable(id, origin.team) for id in self._with_versions(rule.id)]


def _origin_of(rule: Rule) -> Origin:
    if rule.team:
        return Origin(team=rule.team)
    if rule.is_shipped:
        return Origin()
    return Origin(pack=rule.pack)


def _is_own(origin: Origin, rule: Rule) -> bool:
    return _origin_of(rule) == origin


def _where_to_allow(rule: Rule) -> str:
    if rule.pack or rule.copy_of:
        return "under `adjust`"
    return f"at {rule.place}"


def _why_cannot_override(rule: Rule, other: Rule) -> str:
    if rule.strength != "defeasible" or other.strength != "defeasible":
        return "only defeasible rules take part in `overrides`"
    if set(rule.kinds).isdisjoint(other.kinds):
        return "they share no kind of action"
    if (rule.verb, other.verb) not in shipped.engine_table("verdicts.lp", "may_overrule"):
        return f"`{rule.verb}` does not overrule `{other.verb}`"
    return ""


def _refuse_override_cycle(fields: Fields, rules: dict[str, Rule]) -> None:
    graph = {rule_id: rule.overrides for rule_id, rule in rules.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        _, cycle = error.args
        first = rules[cycle[0]]
        message = f"`overrides` has a cycle: {' → '.join(reversed(cycle))}"
        fields.refuse(first.place, message, "decide which rule wins, and remove the other entry")


def _adjusted_rule(fields: Fields, rule: Rule, entry: Mapping, place: Place) -> Rule:
    has_verb = rule.verb in VERBS and rule.strength != "default"
    if rule.strength == "strict" and set(entry) - {"source"}:
        fields.refuse(place, f"`{rule.id}` is strict", "only its `source` can be adjusted")
    elif "verb" in entry and not has_verb:
        fields.refuse(place, f"`{rule.id}` has no verb to adjust", "adjust its `status` or `source`")
    return rule._replace(
        verb=fields.choice(entry.get("verb"), keys.VERB) or rule.verb,
        status=fields.choice(entry.get("status"), keys.STATUS) or rule.status,
        overridable=fields.truth(entry.get("overridable"), "overridable", default=rule.overridable),
        **provenance.sources(fields, entry.get("source")),
    )


def _refuse_if_nothing_excuses(fields: Fields, rule: Rule, place: Place, excuse: str) -> None:
    if rule.verb == "permit":
        what = "a permit"
    elif rule.strength == "strict":
        what = "strict"
    else:
        return
    fields.refuse(place, f"`{rule.id}` is {what}, so no {excuse} can cover it", "narrow the rule")


def _refuse_if_not_about_code(fields: Fields, rule: Rule, name: Text) -> None:
    if rule.verb not in VERBS or not any(kind == "repo" or target_shape(kind) == "path" for kind in rule.kinds):
        fields.refuse(name.place, f"`{rule.id}` is not about files, so no comment can waive it", "use `exceptions`")


def _exception(fields: Fields, rule: Rule, entry: Mapping, place: Place) -> Exemption:
    for key in ("file", "target"):
        if key in entry and not fields.items(entry[key]):
            fields.refuse(entry[key].place, f"`{key}` has no patterns", "add one, or remove the key")
    targets_paths = any(target_shape(kind) == "path" for kind in rule.kinds)
    with fields.patterns_unlisted():
        file = fields.path_patterns(entry.get("file"), "`file`")
        target = fields.path_patterns(entry.get("target"), "`target`", paths=targets_paths)
    return Exemption(
        rule=rule.id,
        file=file,
        target=target,
        reason=fields.prose(entry.get("reason"), "the reason"),
        until=fields.date(entry.get("until"), "`until`"),
        place=place,
        only_gaps=fields.choice(entry.get("only"), keys.ONLY) == "gaps",
    )


def _kept_to_the_folder(fields: Fields, exception: Exemption, folder: str) -> Exemption:
    """A team's exception to an outer rule is for the team's own files."""
    below = team_paths.everything_in(folder)
    if not exception.file:
        return exception._replace(file=(below,))
    if not team_paths.lies_within(folder, exception.file):
        hint = "give paths from the team's folder, and not `../` or `pkg:`"
        fields.refuse(exception.place, f"this exception could reach files outside {folder}", hint)
    return exception
