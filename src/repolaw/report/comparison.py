"""What a change does to the policy, for `rules diff`, the gate and `packs update`."""

import json
from collections.abc import Iterator
from typing import Any

from repolaw.model.comparisons import Comparison, Judged, Witness
from repolaw.model.values import counted, first_few, show_date

_MOST_RULES_NAMED = 8
_MOST_OBSTACLES = 8
_MOST_FILES_SHOWN = 4
_LONGEST_CONTENT = 200
_HEADLINES = {
    "same": "same: no verdict changes",
    "stricter": "stricter: no verdict becomes more lenient",
    "looser": "looser: this action is now judged more leniently",
    "unknown": "unknown: the policy may be looser, because these changes could not be compared",
}


def fields(comparison: Comparison) -> dict[str, Any]:
    return {
        "answer": comparison.answer,
        "files": comparison.files,
        "rules": comparison.rules,
        "witness": comparison.witness and _witness_fields(comparison.witness),
        "obstacles": [{"rule": rule, "what": what, **place._asdict()} for rule, what, place in comparison.obstacles],
        "notes": comparison.notes,
    }


def _witness_fields(witness: Witness) -> dict[str, Any]:
    """`example` has the keys of a rule's example, so that it can be pasted into one."""
    example = witness.example
    optional = {
        "flags": example.flags,
        "files": example.files,
        "before": example.before,
        "facts": example.facts,
        "journal": [" ".join(entry) for entry in example.journal],
    }
    return {
        "example": {
            "action": example.action,
            **{key: value for key, value in optional.items() if value},
            **example.given,
        },
        "before": witness.before._asdict(),
        "after": witness.after._asdict(),
        "day": witness.day and show_date(witness.day),
        "is_in_the_repository": witness.is_in_the_repository,
    }


def lines(comparison: Comparison, lead: str = "") -> list[str]:
    """They hold text from the policy, which the caller must make safe."""
    found = [lead + _HEADLINES[comparison.answer]]
    if comparison.witness:
        found += [f"  {line}" for line in _witness_lines(comparison.witness)]
    for rule, what, place in comparison.obstacles[:_MOST_OBSTACLES]:
        found.append("  " + "  ".join(filter(None, (str(place), rule, what))))
    if len(comparison.obstacles) > _MOST_OBSTACLES:
        found.append(f"  and {len(comparison.obstacles) - _MOST_OBSTACLES} more, which --format json lists")
    if comparison.rules and not comparison.obstacles:
        found.append(f"  rules that differ: {first_few(comparison.rules, _MOST_RULES_NAMED)}")
    return found + [f"  note: {note}" for note in comparison.notes]


def _witness_lines(witness: Witness) -> Iterator[str]:
    example = witness.example
    yield " ".join([example.action, *(f"--flag {flag}" for flag in example.flags)])
    yield from (f"  {line}" for line in _circumstances(witness))
    yield f"before: {_verdict(witness.before)}"
    yield f"now:    {_verdict(witness.after)}"


def _circumstances(witness: Witness) -> Iterator[str]:
    example = witness.example
    if witness.is_in_the_repository:
        yield "with the files that this repository has now"
    for key, value in example.given.items():
        if value:
            yield f"{key}: {_content(value)}"
    files = {path: text for path, text in example.files.items() if text or path not in example.action.split()}
    for path, text in list(files.items())[:_MOST_FILES_SHOWN]:
        yield f"{path}: {_content(text)}"
    if len(files) > _MOST_FILES_SHOWN:
        yield f"and {len(files) - _MOST_FILES_SHOWN} more files"
    for path, text in list((example.before or {}).items())[:_MOST_FILES_SHOWN]:
        yield f"{path}, before the change: {_content(text)}"
    yield from (f"where {fact}" for fact in example.facts)
    yield from (f"after the agent {did} {what}" for did, what in example.journal)
    if witness.day:
        yield f"on {show_date(witness.day)}"


def _content(text: str) -> str:
    if not text:
        return "an empty file"
    if len(text) <= _LONGEST_CONTENT and text.strip():
        return json.dumps(text, ensure_ascii=False)
    size = counted(len(text.splitlines()), "line") + ", " + counted(len(text.encode(errors="replace")), "byte")
    if text.strip():
        return f"{size}, from {json.dumps(text.strip()[:_LONGEST_CONTENT], ensure_ascii=False)}"
    return size


def _verdict(judged: Judged) -> str:
    if judged.rules:
        return f"{judged.verdict} ({first_few(judged.rules, _MOST_RULES_NAMED)})"
    return judged.verdict
