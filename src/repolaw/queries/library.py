"""Looks a situation up in the decision library, and hands the answer to a channel."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from repolaw.evaluate.judging import Case, Solved
from repolaw.facts.scene import Scene
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import LIBRARY_AGENTS, LIBRARY_TYPES, Rule
from repolaw.model.rulings import Bearing, Consultation, LibraryEntry
from repolaw.solve.program import Program
from repolaw.solve.terms import quote
from repolaw.store import log

Channel = Callable[[Any], object]
CHANNELS: dict[str, Channel] = {}
ENTRY_POINTS = "repolaw.channels"


class Lookup(NamedTuple):
    text: str
    type: str | None = None
    domain: str | None = None
    agent: str | None = None
    audience: str | None = None
    yes: Iterable[str] = ()
    no: Iterable[str] = ()


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _answers(entries: list[Rule], lookup: Lookup) -> dict[str, str]:
    """An answer names a condition whole, or by a part that only it has."""
    conditions = {prose for rule in entries for prose in rule.details["conditions"]}
    answers: dict[str, str] = {}
    for word, texts in (("yes", lookup.yes), ("no", lookup.no)):
        for text in [texts] if isinstance(texts, str) else texts:
            meant = [prose for prose in conditions if _plain(prose) == _plain(text)]
            meant = meant or [prose for prose in conditions if _plain(text) in _plain(prose)]
            if len(set(map(_plain, meant))) != 1:
                raise RepolawError(f"`{text}` does not name one condition", suggest(text, meant or conditions))
            if any(answers.setdefault(prose, word) != word for prose in meant):
                raise RepolawError(f"`{text}` is answered both yes and no", "keep one answer")
    return answers


def _facts(entries: list[Rule], lookup: Lookup) -> Iterator[str]:
    for key, choices in (("type", LIBRARY_TYPES), ("agent", LIBRARY_AGENTS), ("domain", ()), ("audience", ())):
        if (value := getattr(lookup, key)) is not None:
            if choices and value not in choices:
                raise RepolawError(f"`{value}` is not a known {key}", suggest(value, choices))
            yield f"asked({key}, {quote(value.casefold())})."
    text = _plain(lookup.text)
    for rule in entries:
        found = [each for each in map(_plain, rule.details["triggers"]) if each in text or text in each]
        yield from (f"triggered({quote(rule.id)}, {quote(trigger)})." for trigger in found)
    yield from (f"answered({quote(prose)}, {word})." for prose, word in _answers(entries, lookup).items())


def _solved(program: Program, scene: Scene, lookup: Lookup, any_domain: bool = False) -> Solved:
    entries = [rule for rule in program.policy.rules if rule.verb == "answer"]
    facts = [*_facts(entries, lookup), *["asked(domain, Domain) :- entry(Rule, Domain, Date)."] * any_domain]
    return Solved(
        Case(program, [Action("consult", lookup.text)], scene), {}, entries, ("output.lp", "library.lp"), facts
    )


def entry(rule: Rule) -> LibraryEntry:
    shown: dict[str, Any] = {key: rule.details.get(key) for key in LibraryEntry._fields}
    return LibraryEntry(**{**shown, "rule_id": rule.id, "status": rule.status})


def find(program: Program, scene: Scene, lookup: Lookup) -> list[LibraryEntry]:
    solved = _solved(program, scene, lookup, any_domain=lookup.domain is None)
    ranked = sorted(sorted(solved.reading.atoms.get("standing", ())), key=lambda row: row[1], reverse=True)
    return [entry(solved.rules[id]) for id, _ in ranked]


def consult(program: Program, scene: Scene, lookup: Lookup) -> Consultation:
    if not lookup.text.strip():
        raise RepolawError("there is no text to look up", "describe the situation in a few words")
    solved = _solved(program, scene, lookup)
    atoms = {name: sorted(rows, key=str) for name, rows in solved.reading.atoms.items()}
    circle = []
    for id, fate in atoms.get("fate", ()):
        by = tuple(winner for winner, loser in atoms.get("outranks", ()) if loser == id)
        circle.append(Bearing(id, "answer", "defeasible", fate.replace("_", "-"), by, source=solved.rules[id].source))
    questions = [prose for [prose] in atoms.get("open_question", ())]
    cause = atoms["no_answer"][0][0] if "no_answer" in atoms else None
    questions += ["Which audience is this for?"] * (cause == "question" and "needs_audience" in atoms)
    found = entry(solved.rules[atoms["answer"][0][0]]) if "answer" in atoms else None
    return Consultation(
        found.rule_id if found else None, found and found.action, cause, tuple(questions), tuple(circle), found
    )


def _channel(name: str) -> Channel:
    from importlib.metadata import entry_points

    installed = {point.name: point for point in entry_points(group=ENTRY_POINTS)} if name not in CHANNELS else {}
    if name not in CHANNELS and name not in installed:
        hint = suggest(name, ["audit-log", *CHANNELS, *installed], f"add it under the entry point `{ENTRY_POINTS}`")
        raise RepolawError(f"there is no channel `{name}`, so nothing was delivered", hint)
    return CHANNELS[name] if name in CHANNELS else installed[name].load()


def record(root: str, lookup: Lookup, found: Consultation, deliver: bool) -> Consultation:
    """Every lookup goes to the log, and only then is its action delivered."""
    rules = {bearing.rule: bearing.outcome for bearing in found.circle}
    shared = {"target": lookup.text[:300], "applied": found.applied, "rules": rules}
    asked = {key: getattr(lookup, key) for key in ("type", "domain", "agent", "audience")}
    gaps = [["consult", lookup.text[:300]]] * (found.cause == "rule-gap")
    log.add(root, kind="consult", **shared, **asked, cause=found.cause, decision=found.cause or "applied", gaps=gaps)
    if not deliver or not found.applied:
        return found
    name = str(found.action.get("channel", "audit-log")) if isinstance(found.action, dict) else "audit-log"
    if name != "audit-log" or name in CHANNELS:
        try:
            _channel(name)(found.action)
        except RepolawError:
            raise
        except Exception as error:
            raise RepolawError(f"the channel `{name}` failed: {error}") from error
    log.add(root, kind="deliver", **shared, decision=name, action=found.action)
    return found._replace(delivered=name)
