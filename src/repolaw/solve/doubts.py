"""Doubts cross into ASP as the bits of one number, and are found again from those bits."""

from collections.abc import Mapping, Sequence

from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight

_FIRST_BIT = max(Weight).bit_length()
_LAST_BIT = 30  # clingo's integers have 32 bits

_Subject = tuple[str, str | None, str | None]  # a rule, and the target and the file that its fact was asked about


class Doubts:
    """A doubt about an action's own target or file is filed under that. Any other gets a bit, one set for each rule."""

    def __init__(self) -> None:
        self._own: dict[_Subject, dict[Doubt, None]] = {}
        self._others: dict[str, dict[Doubt, int]] = {}

    def add(self, rule: str, known: Mapping[str, object], doubts: Sequence[Doubt]) -> list[int]:
        """The distinct numbers that stand for these doubts. `known` is what the fact was asked about."""
        if not doubts:
            return []
        if "target" in known or "file" in known:
            subject = (rule, _as_name(known.get("target")), _as_name(known.get("file")))
            self._own.setdefault(subject, {}).update(dict.fromkeys(doubts))
            return sorted({int(doubt.weight) for doubt in doubts})
        bits = self._others.setdefault(rule, {})
        for doubt in doubts:
            bits.setdefault(doubt, 1 << min(_FIRST_BIT + len(bits), _LAST_BIT))
        return sorted({bits[doubt] | doubt.weight for doubt in doubts})

    def behind(self, rule: str, action: Action, bits: int) -> list[Doubt]:
        file = action.file or action.target
        found: list[Doubt] = []
        for subject in ((rule, action.target, None), (rule, None, file), (rule, action.target, file)):
            found += self._own.get(subject, ())
        found += [doubt for doubt, bit in self._others.get(rule, {}).items() if bit & bits]
        return [doubt for doubt in dict.fromkeys(found) if doubt.weight & bits]


def _as_name(value: object) -> str | None:
    """A file named `12` comes back from ASP as a number."""
    if value is None:
        return None
    return str(value)
