"""One clingo pass: the actions go in as facts, costly facts are asked for on the way, and one answer set comes out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from repolaw.model import shipped
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.conditions import WHERE, Lookup
from repolaw.model.doubts import Doubt, Weight
from repolaw.model.rules import Rule
from repolaw.model.values import Value
from repolaw.solve import terms
from repolaw.solve.doubts import Doubts
from repolaw.solve.program import Program, Query

if TYPE_CHECKING:
    import clingo

ENGINE = ("input.lp", "bearing.lp", "verdicts.lp", "circle.lp")


class Collector(Protocol):
    def members(self, lookup: Lookup, subjects: list[str], scene: object) -> Iterable[tuple[str, Value]]: ...

    def gaps(self, action: Action, scene: object) -> list[Doubt]: ...

    def unread(self, path: str, scene: object) -> Doubt: ...

    def possible(self, lookup: Lookup, action: Action, scene: object) -> Iterable[tuple[str, Value, Weight]]: ...

    def packages(self, lookup: Lookup, paths: list[str], scene: object) -> Iterable[tuple[str, Value, Doubt]]: ...

    def reads_something(self, rule: str, lookups: Iterable[Lookup], scene: object) -> bool: ...

    def answer(
        self, lookup: Lookup, known: dict[str, Value], scene: object, rule: str
    ) -> tuple[list[tuple[dict[str, Value], Any]], list[Doubt]]: ...

    def fresh(self, scene: object, hit: Any) -> bool: ...


def warm_up() -> None:
    """Load clingo now, for a caller that is waiting anyway."""
    import clingo  # noqa: F401


def run(text: str, context: object = None) -> str:
    """The shown atoms of the program's one answer set."""
    if (answer := _last_answer(text, context)) is None:
        raise RuntimeError("the program has no answer set")
    return answer


def search(text: str, context: object = None) -> dict[str, list[Any]] | None:
    """The best answer set of a program that has choices, or None if there is none."""
    return None if (answer := _last_answer(text, context)) is None else by_predicate(answer)


def _last_answer(text: str, context: object) -> str | None:
    """A message from clingo means that it dropped a term, so that no answer can be trusted."""
    import clingo

    messages: list[str] = []
    # Proving that no answer is better can take minutes, so a search settles for the best after so many dead ends.
    control = clingo.Control(
        ["--warn=no-atom-undefined", "--opt-strategy=bb,hier", "--solve-limit=3000"],
        logger=lambda _, message: messages.append(message),
    )
    try:
        control.add(text)
        control.ground([("base", [])], context)
    except RuntimeError as error:
        raise RuntimeError(f"{error}: {' '.join(messages)}") from error
    found: list[str] = []
    result = control.solve(on_model=lambda model: found.append(str(model)))
    if messages or result.unknown:
        raise RuntimeError(f"clingo gave no sound answer: {' '.join(messages)}")
    return found[-1] if found else None


def by_predicate(answer: str) -> dict[str, list[Any]]:
    atoms: dict[str, list[Any]] = {}
    for name, *arguments in terms.decode(answer):
        atoms.setdefault(name, []).append(arguments)
    return atoms


class Pass:
    def __init__(
        self, program: Program, rules: Iterable[Rule], actions: Sequence[Action], scene: object, collector: Collector
    ) -> None:
        self.program = program
        self.collector = collector
        self.actions: list[Action] = [Action("", "")]  # by number, from 1
        self.wholes = [0]
        self.scene_of = [0]
        self.scenes = [scene]
        self._number(actions, 0, 0)
        self.kinds = {action.kind for action in self.actions[1:]}
        self.rules = {r.id: r for r in rules if r.id in program.compiled and not self.kinds.isdisjoint(r.kinds)}
        self.hits: list[Any] = []
        self.doubts = Doubts()
        self.records: Callable[[list[Any]], list[str]] = lambda _: []
        self._ids = list(program.compiled)
        self._replies: dict[str, list[str]] = {}
        self._symbols: dict[str, clingo.Symbol] = {}

    def _number(self, actions: Sequence[Action], whole: int, scene: int) -> None:
        for action in actions:
            own = scene
            if action.scene is not None and action.scene is not self.scenes[scene]:
                own = len(self.scenes) - (action.scene is self.scenes[-1])
                self.scenes[own:] = [action.scene]
            self.actions.append(action)
            self.wholes.append(whole)
            self.scene_of.append(own)
            if action.parts:
                self._number(action.parts, len(self.actions) - 1, own)

    def scene(self, number: int) -> object:
        """The scene that the action with this number is judged in."""
        return self.scenes[self.scene_of[number]]

    def facts(self) -> Iterator[str]:
        names = {name for action in self.actions[1:] for name in (action.target, action.file)}
        quoted = {name: terms.UNKNOWN if name == UNKNOWN else terms.term(name) for name in names}
        kinds = {kind: terms.quote(kind) for kind in sorted(self.kinds)}
        yield from (f"kind({kind})." for kind in kinds.values())
        for number in range(1, len(self.actions)):
            kind, target, flags, file, _, _, _ = self.actions[number]
            whole, scene = self.wholes[number], self.scene_of[number]
            yield f"action({number},{whole},{kinds[kind]},{quoted[target]},{quoted[file or target]},{scene})."
            for flag in flags:
                yield f"flag({number},{terms.quote(flag)})."
        for predicate, lookup in self._bulk(self.rules).items():
            for scene, subjects in self._subjects.items():
                for path, member in self.collector.members(lookup, subjects, self.scenes[scene]):
                    yield f"{predicate}({quoted[path]},{terms.term(member)})."
        yield from self._gap_facts()
        yield from self._package_facts()

    def _bulk(self, ids: Iterable[str]) -> dict[str, Lookup]:
        return {predicate: lookup for id in ids for predicate, lookup in self.program.compiled[id].bulk}

    @cached_property
    def _subjects(self) -> dict[int, list[str]]:
        """The names to classify, each in the scene of the last action that has it: a change can rename a module."""
        scene_of = {}
        for action, scene in zip(self.actions, self.scene_of, strict=True):
            scene_of[action.target] = scene_of[action.file] = scene
        subjects: dict[int, list[str]] = {}
        for name in sorted(scene_of.keys() - {"", UNKNOWN}):
            subjects.setdefault(scene_of[name], []).append(name)
        return subjects

    def _gap_facts(self) -> Iterator[str]:
        bulk = {
            kind: self._bulk(id for id, rule in self.rules.items() if kind in rule.kinds) for kind in ("keep", "import")
        }
        for number, action in enumerate(self.actions):
            if action.target != UNKNOWN:
                continue
            scene = self.scene(number)
            if not (gaps := self.collector.gaps(action, scene)):
                continue
            yield from (f"gap({number},{weight:d})." for weight in sorted({gap.weight for gap in gaps}))
            for predicate, lookup in bulk[action.kind].items():
                for side, member, weight in self.collector.possible(lookup, action, scene):
                    yield f"{predicate}_may({number},{side},{terms.term(member)},{weight:d})."

    def _package_facts(self) -> Iterator[str]:
        """The files that only may be in a group or a pattern. The import of a gap is weighed in `_gap_facts`."""
        for id, rule in self.rules.items():
            if rule.kinds == ("import",):
                continue
            for predicate, lookup in self.program.compiled[id].bulk:
                for scene, subjects in self._subjects.items():
                    for path, member, doubt in self.collector.packages(lookup, subjects, self.scenes[scene]):
                        [weight] = self.doubts.add(id, {"target": path}, [doubt])
                        yield f"{predicate}_unread({terms.term(path)},{terms.term(member)},{weight})."

    def text(self, files: Sequence[str], more: Iterable[str], engine: Sequence[str] = ENGINE) -> str:
        fixed = [shipped.read(f"engine/{name}") for name in (*engine, *files)]
        rules = [self.program.compiled[id].text for id in self.rules]
        return "\n".join([*fixed, *rules, "% The actions, and what is known of them.", *self.facts(), *more, ""])

    def standalone(self, text: str) -> str:
        """The same program for plain clingo, with each question that was asked replaced by its replies."""
        asking = r"(?m)^(\w+\(.*), @ask\((records|sight|\(\d+, \d+\)), (.*)\)\) :- (.*)\.$"
        replies = [f"reply({key}, {reply})." for key, each in sorted(self._replies.items()) for reply in each]
        return re.sub(asking, r"\1, Reply) :- \4, reply(\2, \3, Reply).", text) + "\n".join(replies) + "\n"

    def ask(self, which: clingo.Symbol, key: clingo.Symbol) -> list[clingo.Symbol]:
        """What `@ask` calls. clingo does not cache it, and a reply must never change."""
        import clingo

        if (question := f"{which},{key}") not in self._replies:
            name, values = terms.decode(question)
            if name == "records":
                self._replies[question] = self.records(values)
            elif name == "sight":
                self._replies[question] = self._sight(*values)
            else:
                id = self._ids[name[0]]
                self._replies[question] = self._reply(self.program.compiled[id].queries[name[1]], values, id)
        for reply in self._replies[question]:
            if reply not in self._symbols:
                self._symbols[reply] = clingo.parse_term(reply)
        return [self._symbols[reply] for reply in self._replies[question]]

    def _sight(self, rule: str, scene: int) -> list[str]:
        lookups = [query.lookup for query in self.program.compiled[rule].queries]
        return ["something"] if self.collector.reads_something(rule, lookups, self.scenes[scene]) else []

    def _reply(self, query: Query, values: list[Any], rule: str) -> list[str]:
        vague = ["0" if name == WHERE else terms.UNKNOWN for name in query.outputs]
        if None in values:
            return [terms.group([*vague, f"{Weight.VAGUE:d}"])]
        known = dict(zip(query.keys, values, strict=True))
        scene = self.scenes[known.pop("scene", 0)]
        rows, doubts = self.collector.answer(query.lookup, known, scene, rule)
        if not query.outputs and any(not hit.doubts for _, hit in rows):
            return [terms.group(["0"])]
        replies = []
        for bindings, hit in rows:
            where = "0"
            if WHERE in query.outputs and not hit.doubts:
                self.hits.append(hit)
                where = f"({self.collector.fresh(scene, hit):d},{hit.line},{len(self.hits) - 1})"
            outputs = [where if name == WHERE else terms.term(bindings[name]) for name in query.outputs]
            replies += [terms.group([*outputs, str(bits)]) for bits in self.doubts.add(rule, known, hit.doubts) or [0]]
        replies += [terms.group([*vague, str(bits)]) for bits in self.doubts.add(rule, known, doubts)]
        return list(dict.fromkeys(replies))

    def doubts_behind(self, rule: str, number: int, bits: int) -> list[Doubt]:
        """Why a rule's match on an action is not sure. Never empty."""
        action = self.actions[number]
        found = self.doubts.behind(rule, action, bits)
        if action.target == UNKNOWN:
            found += self.collector.gaps(action, self.scene(number))
        if found:
            return found
        if action.target != UNKNOWN:
            return [Doubt("a value cannot be known, or is not a usable number", Weight.VAGUE)]
        if action.file:
            return [self.collector.unread(action.file, self.scene(number))]
        return [Doubt("its target cannot be known", Weight.VAGUE)]
