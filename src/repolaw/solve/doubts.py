"""Doubts cross into ASP as the bits of one number, and are found again from those bits."""

from collections.abc import Iterable, Mapping

from repolaw.model.actions import Action
from repolaw.model.doubts import Doubt, Weight

_FIRST_BIT, _LAST_BIT = max(Weight).bit_length(), 30  # clingo's integers have 32 bits


class Doubts:
    """A doubt about an action's own target or file is filed under that. Any other gets a bit, one set for each rule."""

    def __init__(self) -> None:
        self._own: dict[tuple[str, object, object], dict[Doubt, None]] = {}
        self._others: dict[str, dict[Doubt, int]] = {}

    def add(self, rule: str, known: Mapping[str, object], doubts: Iterable[Doubt]) -> list[int]:
        """The distinct numbers that stand for these doubts. `known` is what the fact was asked about."""
        if "target" in known or "file" in known:
            new = dict.fromkeys(doubts)
            if new:
                self._own.setdefault(_key(rule, known.get("target"), known.get("file")), {}).update(new)
            return sorted({int(doubt.weight) for doubt in new})
        others = self._others.setdefault(rule, {})
        bits = set()
        for doubt in doubts:
            bit = others.setdefault(doubt, 1 << min(_FIRST_BIT + len(others), _LAST_BIT))
            bits.add(bit | doubt.weight)
        return sorted(bits)

    def behind(self, rule: str, action: Action, bits: int) -> list[Doubt]:
        target, file = action.target, action.file or action.target
        keys = (_key(rule, target, None), _key(rule, None, file), _key(rule, target, file))
        found = [doubt for key in keys for doubt in self._own.get(key, ()) if doubt.weight & bits]
        found += [doubt for doubt, bit in self._others.get(rule, {}).items() if bit & bits and doubt.weight & bits]
        return list(dict.fromkeys(found))


def _key(rule: str, target: object, file: object) -> tuple[str, object, object]:
    """A file named `12` comes back from ASP as a number."""
    return rule, target if target is None else str(target), file if file is None else str(file)
