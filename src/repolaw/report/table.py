"""Columns for the commands that list things."""

from collections.abc import Sequence

from repolaw.report.items import safe


def render(rows: Sequence[Sequence[object]]) -> str:
    cells = [[safe(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 44) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)
