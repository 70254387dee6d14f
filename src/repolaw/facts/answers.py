"""Answers a rule's question about one fact: finds its collector, runs it once for each key, and fits the rows."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import product
from typing import Any, NamedTuple

from repolaw.facts import readers
from repolaw.facts.gaps import package_gap
from repolaw.facts.scanning import family_of
from repolaw.facts.scene import Hit, Scene
from repolaw.model import patterns
from repolaw.model.actions import FINDING_KINDS, Action
from repolaw.model.conditions import Constant, Lookup, Template, Term, Variable, fill
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.errors import UndecidedError
from repolaw.model.rules import SCOPES, Fact, Member, Parameter, Rule, as_group
from repolaw.model.values import Value, as_value, now
from repolaw.repo.git import GitError

Bindings = dict[str, Value]
_OUTSIDE = ("the pull request", "the journal", "git")


class Rows(NamedTuple):
    hits: list[Hit]
    doubts: list[Doubt]  # why there may be more
    indexes: dict[tuple[int, ...], dict[tuple[object, ...], list[Hit]]]


class Answers:
    def __init__(self, scene: Scene) -> None:
        self.facts = scene.policy.facts
        self.rules = {rule.id: rule for rule in scene.policy.rules}
        self.consulted: set[str] = set()
        self._rows: dict[object, Rows] = {}

    def members(self, lookup: Lookup, subjects: list[str], scene: object) -> Iterator[tuple[str, Value]]:
        """A group or a pattern, for many paths at once."""
        assert isinstance(scene, Scene)
        view = scene.view
        if lookup.fact != "path.matches":
            written = [text for member in view.policy.groups[lookup.fact].members for text in member.patterns]
            if all(text.startswith("pkg:") for text in written):  # only code has an import name
                subjects = [path for path in subjects if family_of(path) or path[-1] == "/" or path.startswith("pkg:")]
            return ((path, as_value(name)) for path in subjects for name in view.members(lookup.fact, path))
        wanted = _listed(lookup.arguments[1][0])
        choices = [choice for pattern in wanted if pattern[0] != "!" for choice in patterns.alternatives(pattern)]
        starts = tuple("/" if choice.startswith("~/") else patterns.beginning(choice) for choice in choices)
        return ((path, "") for path in subjects if path.startswith((*starts, "./")) and view.matches(path, wanted))

    def gaps(self, action: Action, scene: object) -> list[Doubt]:
        """The gaps that an action with an unknown target stands for."""
        assert isinstance(scene, Scene)
        return [gap.doubt(action.file) for gap in scene.view.gaps_behind(action)]

    def unread(self, path: str, scene: object) -> Doubt:
        """Why it is not known what a manifest gains."""
        assert isinstance(scene, Scene)
        return Doubt(scene.view.unread.get(path, f"{path} could not be read in full"), Weight.FIRM, path)

    def possible(self, lookup: Lookup, action: Action, scene: object) -> Iterator[tuple[str, Value, Weight]]:
        """The members of a group or a pattern that the `target` or the `file` of such an action may be in."""
        assert isinstance(scene, Scene)
        view, members = scene.view, _members_of(lookup, scene)
        for gap in view.gaps_behind(action):
            homes = view.possible.homes(members, action.file, gap)
            targets = homes if action.kind == "keep" else view.possible.targets(members, action.file, gap)
            yield from (("file", as_value(name), weight) for name, weight in homes.items())
            yield from (("target", as_value(name), weight) for name, weight in targets.items())

    def packages(self, lookup: Lookup, paths: list[str], scene: object) -> Iterator[tuple[str, Value, Doubt]]:
        """The members of a group or a pattern that these files may be in, by a package that is not read."""
        assert isinstance(scene, Scene)
        for path, name in scene.view.possible.packages(_members_of(lookup, scene), paths):
            yield path, as_value(name), package_gap(path).doubt(path)

    def reads_something(self, rule: str, lookups: Iterable[Lookup], scene: object) -> bool:
        """Whether the repository has a file that each of a rule's facts can read."""
        assert isinstance(scene, Scene)
        needed = {(self.facts[lookup.fact].can_read, _code_pattern(lookup)) for lookup in lookups}
        if self.rules[rule].kinds == ("import",):
            needed.add(("imports", ""))
        return all(readers.reads_any(scene.view, readers.READERS[name], wanted) for name, wanted in needed if name)

    def fresh(self, scene: object, hit: Hit) -> bool:
        """Whether the change added the line that matched."""
        assert isinstance(scene, Scene)
        try:
            return bool(scene.change and hit.line and hit.line in scene.change.lines(hit.path)[1])
        except UndecidedError:
            return False

    def answer(
        self, lookup: Lookup, known: Bindings, scene: object, rule: str
    ) -> tuple[list[tuple[Bindings, Hit]], list[Doubt]]:
        """Each way in which the fact holds or may hold, and the reasons why there may be more."""
        assert isinstance(scene, Scene)
        fact = self.facts[lookup.fact]
        pairs = [(p, _filled(term, p, known)) for p, term in zip(fact.parameters, lookup.arguments, strict=True)]
        given = [(parameter, term) for parameter, term in pairs if parameter.given]
        sought = pairs[len(given) :]
        free = [(i, t.name) for i, (_, t) in enumerate(given) if isinstance(t, Variable) and t.name not in known]
        is_enumerated = bool(given) and (bool(free) or isinstance(given[0][1], Constant))
        context = self._context(fact, self.rules[rule], scene, sought)
        found: list[tuple[Bindings, Hit]] = []
        doubts: list[Doubt] = []
        for values in product(*(_choices(scene, fact, parameter, term, known) for parameter, term in given)):
            rows = self._admitted_rows(lookup, values, scene, self.rules[rule], context)
            doubts += [each for each in rows.doubts if not (is_enumerated and _is_accepted(scene, each))]
            chosen = {name: as_value(values[index]) for index, name in free}
            for hit in _fitting(rows, fact, sought, known | chosen, scene):
                pairs_found = [
                    (t.name, v) for (_, t), v in zip(sought, hit.values, strict=True) if isinstance(t, Variable)
                ]
                bindings = {name: value for name, value in pairs_found if name not in known} | chosen
                if _agree(bindings, known, [(v, (hit.captured or {}).get(name, "")) for name, v in lookup.captures]):
                    found.append((bindings, hit))
        return found, doubts

    def _context(
        self, fact: Fact, rule: Rule, scene: Scene, sought: list[tuple[Parameter, Variable | Constant]]
    ) -> tuple[object, ...]:
        """What a few collectors need to know of the rule that asks."""
        if fact.scope in ("import chains", "import cycles"):
            return (tuple(e for e in scene.policy.exceptions if e.rule == rule.id and not e.expired(now())),)
        if fact.name == "imports" and isinstance(wanted := sought[0][1], Constant):
            return (_listed(wanted.value),)
        if fact.name == "owner":
            is_about_approval = any(name.startswith(("pr.", "actor")) for name, _ in rule.reads)
            return (set(rule.kinds) <= set(FINDING_KINDS) and not is_about_approval,)
        return ()

    def _admitted_rows(
        self, lookup: Lookup, given: tuple[Any, ...], scene: Scene, rule: Rule, context: tuple[object, ...]
    ) -> Rows:
        """No collector is handed a file that its reader does not admit."""
        fact, view = self.facts[lookup.fact], scene.view
        if not fact.can_read or any(each.fact == fact.name for each in scene.supposed):
            return self.rows(fact, given, scene, context)
        path, reader = given[0], readers.READERS[fact.can_read]
        if reader.follows_links and not rule.picks and view.is_link_to_a_file(path):
            return Rows([], [], {})  # the rule meets that file under its own name
        named = lookup.arguments[0]
        picked_by = _listed(named.value) if isinstance(named, Constant) else rule.patterns
        try:
            if not readers.admits(view, reader, path, _code_pattern(lookup), picked_by):
                return Rows([], [], {})
        except UndecidedError as error:
            return Rows([], [error.doubt(path)], {})
        return self.rows(fact, given, scene, context)

    def rows(self, fact: Fact, given: tuple[Any, ...], scene: Scene, context: tuple[object, ...] = ()) -> Rows:
        key = (fact.name, id(scene), given, context)
        if key not in self._rows:
            supposed = [s for s in scene.supposed if s.fact == fact.name and _about(s.values, given)]
            hits = [Hit(s.values[len(given) :]) for s in supposed if s.holds]
            complete = fact.valued or len(given) == len(fact.parameters)
            outside = fact.scope in _OUTSIDE or fact.scope not in SCOPES
            doubts: list[Doubt] = []
            if not (supposed and (complete or scene.closed)):
                more, doubts = self._collect(fact, scene, (*given, *context))
                hits += [hit for hit in more if all(s.values[len(given) :] != hit.values for s in supposed)]
            if scene.closed and outside and not fact.valued:
                doubts = []
            self._rows[key] = Rows(hits, doubts, {})
        return self._rows[key]

    def _collect(self, fact: Fact, scene: Scene, given: tuple[Any, ...]) -> tuple[list[Hit], list[Doubt]]:
        if fact.name in scene.policy.tables:
            return [Hit(row) for row in scene.policy.tables[fact.name].rows], []
        if fact.name in scene.policy.groups:
            return _memberships(scene, fact, given[0]), []
        if fact.scope not in SCOPES:
            self.consulted.add(fact.scope)
        collector = getattr(import_module(f"repolaw.facts.collectors.{fact.module}"), fact.name.replace(".", "_"))
        path = given[0] if fact.can_read else ""
        hits: list[Hit] = []
        doubts: list[Doubt] = []
        try:
            result = collector(scene, *given)
            if isinstance(result, bool) or result is None:
                return [Hit()] if result else [], []
            for row in [result] if isinstance(result, str | int) else result:
                if isinstance(row, UndecidedError | Doubt):
                    doubts.append(row if isinstance(row, Doubt) else row.doubt(path))
                else:
                    hit = row if isinstance(row, Hit) else Hit(row if isinstance(row, tuple) else (row,))
                    hits.append(hit._replace(values=tuple(map(as_value, hit.values))) if hit.values else hit)
        except UndecidedError as error:
            doubts.append(error.doubt(path))
        except GitError as error:
            doubts.append(Doubt(error.message, Weight.FIRM, path, error.help))
        return hits, doubts


def _memberships(scene: Scene, group: Fact, path: str) -> list[Hit]:
    width = len(group.parameters) - 1
    hits = [Hit((as_value(name),)[:width]) for name in scene.view.members(group.name, path)]
    for _, name in scene.view.possible.packages(scene.policy.groups[group.name].members, [path]):
        hits.append(Hit((as_value(name),)[:width], doubts=(package_gap(path).doubt(path),)))
    return hits


def _members_of(lookup: Lookup, scene: Scene) -> tuple[Member, ...]:
    if lookup.fact == "path.matches":
        return as_group(_listed(lookup.arguments[1][0]))
    return scene.policy.groups[lookup.fact].members


def _code_pattern(lookup: Lookup) -> str:
    return str(lookup.arguments[1][0]) if lookup.fact == "code.matches" else ""


def _is_accepted(scene: Scene, doubt: Doubt) -> bool:
    """`ignore` accepts a gap in one of the many files that a pattern or a variable stands for."""
    return bool(doubt.path) and doubt.weight in (Weight.FIRM, Weight.GAP) and scene.view.is_under_ignore(doubt.path)


def _listed(value: object) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (str(value),)


def _about(supposed: tuple[Value, ...], given: tuple[Any, ...]) -> bool:
    return all(_listed(one) == _listed(other) for one, other in zip(supposed, given, strict=False))


def _filled(term: Term, parameter: Parameter, known: Bindings) -> Variable | Constant:
    if not isinstance(term, Template):
        return term
    values = [str(known[name]) for name in term.names]
    if parameter.type == "regex":
        values = list(map(re.escape, values))
    elif parameter.type in ("path", "pattern"):
        values = list(map(patterns.escape, values))
    return Constant(as_value(fill(term, values)))


def _choices(
    scene: Scene, fact: Fact, parameter: Parameter, term: Variable | Constant, known: Bindings
) -> Iterable[Any]:
    """The values to run a collector with. A constant path is a pattern, and a free one is every file."""
    snapshot = scene.snapshot
    touched = scene.change.paths if scene.change and fact.scope == "the change" else None
    if isinstance(term, Variable) and term.name not in known:
        return snapshot.files if touched is None else touched
    value = known[term.name] if isinstance(term, Variable) else term.value
    if parameter.type in ("pattern", "glob", "words"):
        return [_listed(value)]
    if parameter.type in ("any", "number", "duration", "date"):
        return [value]
    if parameter.type != "path" or isinstance(term, Variable) or str(value).startswith("pkg:"):
        return [str(value)]
    if fact.name in ("path.exists", "path.on_disk") and patterns.is_literal(f"{value}".rstrip("/")):
        return [str(value).removeprefix("./").strip("/")]
    if patterns.is_literal(text := str(value)) and not snapshot.is_folder(path := text.removeprefix("./").lstrip("/")):
        return [path]
    if touched is not None:
        return [path for path in touched if patterns.winner([text], [path])]
    return scene.view.keep(
        ("files", text), lambda: [path for path in snapshot.files if patterns.winner([text], [path])]
    )


def _comparable(parameter: Parameter, value: object) -> object:
    """Logins have no letter case, and neither have the names of packages in their registries."""
    if parameter.type in ("person", "caseless"):
        return unicodedata.normalize("NFC", str(value)).strip().removeprefix("@").casefold()
    if parameter.type == "any" and isinstance(value, str) and value.startswith("pkg:"):
        return re.sub(r"[-_.]+", "-", value.casefold())
    return value


def _fitting(
    rows: Rows, fact: Fact, sought: list[tuple[Parameter, Variable | Constant]], known: Bindings, scene: Scene
) -> list[Hit]:
    exact: dict[int, object] = {}
    loose: list[tuple[int, str, tuple[str, ...]]] = []
    for index, (parameter, term) in enumerate(sought):
        if isinstance(term, Constant) and parameter.type in ("path", "glob"):
            loose.append((index, parameter.type, _listed(term.value)))
        elif isinstance(term, Constant) or term.name in known:
            exact[index] = _comparable(parameter, term.value if isinstance(term, Constant) else known[term.name])
    hits = rows.hits
    if exact and hits:
        if (places := tuple(exact)) not in rows.indexes:
            index_of = rows.indexes[places] = {}
            for hit in hits:
                index_of.setdefault(tuple(_comparable(sought[i][0], hit.values[i]) for i in places), []).append(hit)
        hits = rows.indexes[places].get(tuple(exact.values()), [])
    for index, kind, wanted in loose:
        if kind == "path":
            hits = [hit for hit in hits if scene.view.matches(str(hit.values[index]), wanted)]
        else:
            hits = [hit for hit in hits if patterns.matches_name(wanted, str(hit.values[index]))]
    twice = [(i, j) for i, a in enumerate(sought) for j, b in enumerate(sought[:i]) if a[1] == b[1] and i not in exact]
    return [hit for hit in hits if all(hit.values[i] == hit.values[j] for i, j in twice)] if twice else hits


def _agree(bindings: Bindings, known: Bindings, captured: list[tuple[str, Value]]) -> bool:
    return all(known.get(name, bindings.setdefault(name, value)) == value for name, value in captured)
