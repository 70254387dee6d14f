"""One clingo pass: the actions go in as facts, costly facts are asked for on the way, and one answer set comes out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from repolaw.model import shipped
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.conditions import WHERE, Lookup
from repolaw.model.errors import DeferredError, UndecidedError
from repolaw.model.rules import Rule
from repolaw.model.values import Value
from repolaw.solve import terms
from repolaw.solve.program import Program, Query

if TYPE_CHECKING:
    import clingo

ENGINE = ("input.lp", "bearing.lp", "verdicts.lp", "circle.lp")
_FIRST_BIT, _LAST_BIT = 2, 30


class Collector(Protocol):
    def members(self, lookup: Lookup, subjects: list[str]) -> Iterable[tuple[str, Value]]: ...

    def answer(
        self, lookup: Lookup, known: dict[str, Value], scene: object, rule: str
    ) -> tuple[list[tuple[dict[str, Value], Any]], UndecidedError | None]: ...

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
        self.reasons: list[str] = []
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
        subjects = sorted(names - {"", UNKNOWN})
        for predicate, lookup in {p: each for id in self.rules for p, each in self.program.compiled[id].bulk}.items():
            for path, member in self.collector.members(lookup, subjects):
                yield f"{predicate}({quoted[path]},{terms.term(member)})."

    def text(self, files: Sequence[str], more: Iterable[str], engine: Sequence[str] = ENGINE) -> str:
        fixed = [shipped.read(f"engine/{name}") for name in (*engine, *files)]
        rules = [self.program.compiled[id].text for id in self.rules]
        return "\n".join([*fixed, *rules, "% The actions, and what is known of them.", *self.facts(), *more, ""])

    def standalone(self, text: str) -> str:
        """The same program for plain clingo, with each question that was asked replaced by its replies."""
        asking = r"(?m)^(\w+\(.*), @ask\((records|\(\d+, \d+\)), (.*)\)\) :- (.*)\.$"
        replies = [f"reply({key}, {reply})." for key, each in sorted(self._replies.items()) for reply in each]
        return re.sub(asking, r"\1, Reply) :- \4, reply(\2, \3, Reply).", text) + "\n".join(replies) + "\n"

    def ask(self, which: clingo.Symbol, key: clingo.Symbol) -> list[clingo.Symbol]:
        """What `@ask` calls. clingo does not cache it, and a reply must never change."""
        import clingo

        if (question := f"{which},{key}") not in self._replies:
            name, values = terms.decode(question)
            if name == "records":
                self._replies[question] = self.records(values)
            else:
                id = self._ids[name[0]]
                self._replies[question] = self._reply(self.program.compiled[id].queries[name[1]], values, id)
        for reply in self._replies[question]:
            if reply not in self._symbols:
                self._symbols[reply] = clingo.parse_term(reply)
        return [self._symbols[reply] for reply in self._replies[question]]

    def _reply(self, query: Query, values: list[Any], rule: str) -> list[str]:
        vague = ["0" if name == WHERE else terms.UNKNOWN for name in query.outputs]
        if None in values:
            return [terms.group([*vague, "2"])]
        known = dict(zip(query.keys, values, strict=True))
        scene = self.scenes[known.pop("scene", 0)]
        rows, doubt = self.collector.answer(query.lookup, known, scene, rule)
        replies = []
        for bindings, hit in rows:
            where = ""
            if WHERE in query.outputs:
                self.hits.append(hit)
                where = f"({self.collector.fresh(scene, hit):d},{hit.line},{len(self.hits) - 1})"
            outputs = [where if name == WHERE else terms.term(bindings[name]) for name in query.outputs]
            replies.append(terms.group([*outputs, "0"]))
        if doubt and (query.outputs or not rows):
            replies.append(terms.group([*vague, str(self._bit(str(doubt)) | isinstance(doubt, DeferredError))]))
        return list(dict.fromkeys(replies))

    def _bit(self, reason: str) -> int:
        if reason not in self.reasons:
            self.reasons.append(reason)
        return 1 << min(_FIRST_BIT + self.reasons.index(reason), _LAST_BIT)

    def reason(self, doubt: int, number: int = 0) -> str:
        reasons = [text for index, text in enumerate(self.reasons) if doubt >> min(_FIRST_BIT + index, _LAST_BIT) & 1]
        if not reasons and (action := self.actions[number]).target == UNKNOWN:
            return f"{action.file} could not be read in full" if action.file else "its target cannot be known"
        return "; ".join(reasons[:3]) or "a value cannot be known, or is not a usable number"
