"""The groups and the imports between them, as Mermaid, DOT or SVG."""

import re
from html import escape

from repolaw.authoring.pictures import Edge, Picture
from repolaw.report.items import safe

_COLOURS = {"permitted": "#7d8590", "excused": "#bf8700", "undetermined": "#bf8700", "forbidden": "#e5484d"}
_ROW, _BOX, _WIDTH = 54, 32, 170


def _label(edge: Edge) -> str:
    if edge.state == "permitted":
        return str(edge.imports)
    if not edge.marked:
        return f"{edge.state} chain"
    return f"{edge.marked}{f' of {edge.imports}' * (edge.marked < edge.imports)} {edge.state}"


def mermaid(pictures: list[Picture]) -> str:
    lines, styles = ["flowchart TD"], list[str]()
    for index, (group, members, edges) in enumerate(pictures):
        ids = {member: f"n{index}_{number}" for number, member in enumerate(members)}
        lines.append(f'  subgraph g{index} ["{group}"]')
        lines += [f'    {id}["{re.sub(r"[^A-Za-z0-9_ ./-]", _entity, safe(name))}"]' for name, id in ids.items()]
        for edge in edges:
            arrow = {"permitted": "-->", "forbidden": "==>"}.get(edge.state, "-.->")
            lines.append(f"    {ids[edge.source]} {arrow}|{_label(edge)}| {ids[edge.target]}")
            styles.append(f"  linkStyle {len(styles)} stroke:{_COLOURS[edge.state]}" * (edge.state != "permitted"))
        lines.append("  end")
    return "\n".join([*lines, *filter(None, styles), ""])


def _entity(found: re.Match[str]) -> str:
    return f"#{ord(found[0])};"


def dot(pictures: list[Picture]) -> str:
    lines = ["digraph repolaw {", "  node [shape=box];"]
    for index, (group, members, edges) in enumerate(pictures):
        ids = {member: f"n{index}_{number}" for number, member in enumerate(members)}
        labels = {id: safe(name).replace("\\", "\\\\").replace('"', '\\"') for name, id in ids.items()}
        lines += [
            f"  subgraph cluster_{index} {{",
            f'    label="{group}";',
            *(f'    {id} [label="{text}"];' for id, text in labels.items()),
        ]
        for edge in edges:
            style = {"permitted": "solid", "forbidden": "bold"}.get(edge.state, "dashed")
            looks = f'label="{_label(edge)}", color="{_COLOURS[edge.state]}", style={style}'
            lines.append(f"    {ids[edge.source]} -> {ids[edge.target]} [{looks}];")
        lines.append("  }")
    return "\n".join([*lines, "}", ""])


def _tag(name: str, inside: str = "", **attributes: object) -> str:
    listed = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{listed}>{inside}</{name}>"


def _arrow(edge: Edge, x: int, start: int, end: int, room: float, labelled: bool) -> list[str]:
    """Imports that point down curve to the left of the column, and those that point up to the right."""
    side, sign, colour = (x, -1, _COLOURS[edge.state]) if end > start else (x + _WIDTH, 1, _COLOURS[edge.state])
    bulge = side + sign * (16 + int(abs(end - start) * room))
    start, end = start - sign * 6, end + sign * 6
    title = _tag("title", escape(safe(f"{edge.source} → {edge.target}: {_label(edge)}")))
    curve = f"M{side} {start}C{bulge} {start} {bulge} {end} {side + sign * 6} {end}"
    width, dashes = 1 + (edge.state != "permitted"), "none" if edge.state in ("permitted", "forbidden") else "5 4"
    opacity = 1 if labelled or edge.state != "permitted" else 0.45
    at = {"x": (side + 3 * bulge) // 4 + sign * 5, "y": (start + end) // 2 + 4}
    label = _tag("text", _label(edge), **at, text_anchor="start" if sign > 0 else "end", style=f"fill:{colour}")
    return [
        _tag(
            "path",
            title,
            d=curve,
            fill="none",
            stroke=colour,
            stroke_width=width,
            stroke_dasharray=dashes,
            opacity=opacity,
        ),
        _tag("path", d=f"M{side} {end}l{sign * 8} -4v8z", fill=colour),
        *[label] * labelled,
    ]


def svg(pictures: list[Picture]) -> str:
    shapes, left, grey = [], 0, _COLOURS["permitted"]
    for group, members, edges in pictures:
        reach = min(110 + 28 * len(members), 350)
        x, rows = left + reach, {member: 48 + _ROW * number for number, member in enumerate(members)}
        shapes.append(_tag("text", escape(group), x=x + _WIDTH // 2, y=18, text_anchor="middle", font_weight="bold"))
        for name, y in rows.items():
            box = {"x": x, "y": y - _BOX // 2, "width": _WIDTH, "height": _BOX, "rx": 6}
            shapes.append(_tag("rect", "", **box, fill=f"{grey}22", stroke=grey))
            label = escape(safe(name if len(name) <= 22 else f"…{name[-21:]}")) + _tag("title", escape(safe(name)))
            shapes.append(_tag("text", label, x=x + _WIDTH // 2, y=y + 5, text_anchor="middle"))
        room = (reach - 125) / (_ROW * max(len(members) - 1, 1))
        for edge in sorted(edges, key=lambda edge: edge.state != "permitted"):
            shapes += _arrow(edge, x, rows[edge.source], rows[edge.target], room, labelled=len(edges) <= 12)
        left += _WIDTH + 2 * reach
    height = 24 + _ROW * max((len(picture.members) for picture in pictures), default=0)
    style = "<style>svg text{fill:#1f2328}@media(prefers-color-scheme:dark){svg text{fill:#e6edf3}}</style>"
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {left} {height}", "width": left, "role": "img"}
    return _tag("svg", "\n".join(["", style, *shapes, ""]), **frame, font_family="sans-serif", font_size=14) + "\n"
