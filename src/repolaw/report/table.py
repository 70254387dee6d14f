"""Columns for the commands that list things."""

from collections.abc import Sequence

from repolaw.report.items import safe

_WIDEST_PADDING = 44


def render(rows: Sequence[Sequence[object]]) -> str:
    texts = []
    for row in rows:
        texts.append([safe(str(cell)) for cell in row])
    widths = []
    for column in zip(*texts, strict=True):
        longest = max(map(len, column))
        widths.append(min(longest, _WIDEST_PADDING))
    lines = []
    for cells in texts:
        padded = map(str.ljust, cells, widths)
        lines.append("  ".join(padded).rstrip() + "\n")
    return "".join(lines)
