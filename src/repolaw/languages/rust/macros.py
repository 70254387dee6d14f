"""Opens Rust's macros. The grammar leaves their arguments unparsed, though most are ordinary expressions."""

from collections.abc import Callable

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.literals import blank
from repolaw.languages.trees import Opened, line_of, span_of

_HOLDS_ITEMS = ("source_file", "declaration_list")


def opened(root: SgNode, code: str, is_wanted: Callable[[str], bool]) -> Opened:
    """Each macro that is wanted becomes an array or a block of its arguments, which stay where they were."""
    found = Opened("", [], [])
    pieces = []
    position = 0
    for macro in root.find_all(kind="macro_invocation"):
        tokens = macro.children()[-1]
        if tokens.kind() != "token_tree" or not is_wanted(tokens.text()):
            continue
        start, end = span_of(macro)
        name = code[start : span_of(tokens)[0]]
        pieces += [code[position:start], blank(name), _stand_in(macro, tokens, found)]
        found.spans.append(span_of(tokens))
        position = end
    return found._replace(code="".join([*pieces, code[position:]]))


def _stand_in(macro: SgNode, tokens: SgNode, found: Opened) -> str:
    inside = tokens.text()[1:-1]
    block = "{" + inside + "}"
    is_braced = tokens.text().startswith("{")
    parent = macro.parent()
    if is_braced and parent and parent.kind() in _HOLDS_ITEMS and _parses(block):
        return f" {inside} "
    if not is_braced and _parses(f"[{inside}]"):
        return f"[{inside}]"
    if _parses(block):
        return block

    kept = []
    line = line_of(tokens)
    for argument in _arguments(tokens):
        if _parses(f"({argument})"):
            kept.append(argument)
        else:
            kept.append(blank(argument))
            found.unparsed.append((line, argument))
        line += argument.count("\n")
    return "{" + ";".join(kept) + "}"


def _arguments(tokens: SgNode) -> list[str]:
    text = tokens.text()
    offset, _ = span_of(tokens)
    cuts = [span_of(child)[0] - offset for child in tokens.children() if child.kind() in (",", ";")]
    starts = [1, *(cut + 1 for cut in cuts)]
    return [text[start:end] for start, end in zip(starts, [*cuts, len(text) - 1], strict=True)]


def _parses(expression: str) -> bool:
    return not trees.errors(trees.parse(f"fn f() {{ {expression}; }}", "rust"))
