"""A syntax tree as an indented list."""

from repolaw.authoring.syntax_listing import Syntax
from repolaw.report import table

_LONGEST_TEXT = 60
_DEEPEST_INDENT = 40


def render(syntax: Syntax) -> str:
    rows: list[tuple[object, ...]] = [("line", "field: kind", "text")]
    for depth, kind, field, line, text in syntax.nodes:
        label = f"{field}: {kind}" if field else kind
        if len(text) > _LONGEST_TEXT:
            text = text[:_LONGEST_TEXT] + "…"
        rows.append((line, "  " * min(depth, _DEEPEST_INDENT) + label, text))
    return table.render(rows) + f"\n{syntax.path} is read with ast-grep's grammar `{syntax.grammar}`.\n"


def as_json(syntax: Syntax) -> dict[str, object]:
    return {"file": syntax.path, "grammar": syntax.grammar, "nodes": [node._asdict() for node in syntax.nodes]}
