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
    closing = f"{syntax.path} is read with ast-grep's grammar `{syntax.grammar}`."
    if syntax.error_lines:
        closing += f" It cannot parse line {syntax.error_lines[0]}, so the tree may be wrong from there on."
    return f"{table.render(rows)}\n{closing}\n"


def as_json(syntax: Syntax) -> dict[str, object]:
    nodes = [node._asdict() for node in syntax.nodes]
    return {"file": syntax.path, "grammar": syntax.grammar, "nodes": nodes, "error_lines": syntax.error_lines}
