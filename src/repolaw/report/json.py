"""JSON, schema 1. Fields may be added, and none is ever removed or renamed."""

import json
from typing import Any

from repolaw.model.actions import Action
from repolaw.model.rulings import Bearing, Consultation, Judgement, Match, Note, Proof, Report, Ruling
from repolaw.report import items

SCHEMA = 1
_ONLY_IF_ANY = ("left_out", "accepted", "faults")


def dumps(fields: dict[str, Any]) -> str:
    return json.dumps({"schema": SCHEMA, **fields}) + "\n"


def _action(action: Action) -> dict[str, Any]:
    place = {"file": action.file, "line": action.line} if action.file else {}
    return {"kind": action.kind, **place, "target": action.target, "flags": sorted(action.flags)}


def _match(match: Match) -> dict[str, Any]:
    chain = {"chain": match.chain} if match.chain else {}
    return {"message": items.prose(match.message), "path": match.path or None, "line": match.line or None, **chain}


def bearing(entry: Bearing, lift: str = "") -> dict[str, Any]:
    matches = {match[:3]: _match(match) for match in entry.matches}
    source = {key: value for key, value in entry.source._asdict().items() if value} if entry.source else None
    optional = {"remedy": items.prose(entry.remedy), "source": source, "reason": entry.reason, "lift": lift}
    fixed = {key: getattr(entry, key) for key in ("rule", "verb", "strength", "outcome", "by")}
    return {**fixed, **{key: value for key, value in optional.items() if value}, "matches": list(matches.values())}


def _ruling(report: Report, ruling: Ruling, above: tuple[Action, ...]) -> dict[str, Any]:
    above = (*above, ruling.action)
    circle = []
    for entry in ruling.circle:
        path = entry.matches[0].path if entry.matches else ruling.action.path
        circle.append(bearing(entry, items.lift(report, above, entry, path) if entry.objects else ""))
    return {
        "action": _action(ruling.action),
        "verdict": ruling.verdict,
        "own": ruling.own,
        "cause": ruling.cause,
        "circle": circle,
        "parts": [_ruling(report, part, above) for part in ruling.parts],
        **({"help": ruling.help} if ruling.help else {}),
        **(_weighed(ruling) if len(above) == 1 and report.weighed else {}),
    }


def judgement(found: Judgement) -> dict[str, Any]:
    return {key: value for key, value in found._asdict().items() if key != "about"}


def _weighed(ruling: Ruling) -> dict[str, Any]:
    flagged = [{key: value for key, value in each._asdict().items() if key != "relevance"} for each in ruling.flagged]
    costs = {"consequences": [each._asdict() for each in ruling.consequences], "flagged": flagged}
    return costs | ({"judgement": judgement(ruling.judgement)} if ruling.judgement else {})


def consultation(found: Consultation) -> str:
    fields = found._asdict() | {
        "circle": list(map(bearing, found.circle)),
        "entry": found.entry and found.entry._asdict(),
    }
    return dumps(
        fields | ({"escalation": {"category": found.cause}} if found.cause in ("rule-gap", "conflict") else {})
    )


def note(entry: Note) -> dict[str, Any]:
    return {key: value for key, value in entry._asdict().items() if value}


def _proof(proof: Proof) -> dict[str, Any]:
    return {"text": proof.text, "because": list(map(_proof, proof.because))}


def render(report: Report, mode_on_top: bool = False) -> str:
    coverage = report.coverage._asdict()
    coverage |= {key: list(map(note, coverage[key])) for key in report.coverage._fields[2:]}
    coverage = {key: value for key, value in coverage.items() if value or key not in _ONLY_IF_ANY}
    optional: dict[str, Any] = {
        "suspended": list(map(note, report.suspended)),
        "proof": list(map(_proof, report.proof)),
        "ways_out": report.ways_out,
    }
    rulings = [_ruling(report, ruling, ()) for ruling in report.rulings]
    optional |= {key: rulings[0].get(key) for key in ("judgement", "consequences", "flagged") if mode_on_top}
    fixed = {"verdict": report.verdict, "counts": report.counts, "rulings": rulings, "coverage": coverage}
    return dumps(fixed | {key: value for key, value in optional.items() if value})
