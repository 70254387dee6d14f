"""A file's syntax tree, for `repolaw facts syntax`."""

from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from repolaw.languages.parsing import parse_file
from repolaw.languages.registry import described, language_of
from repolaw.languages.trees import errors, line_of, span_of
from repolaw.model.errors import RepolawError, UndecidedError, suggest
from repolaw.queries.questions import locate
from repolaw.queries.workspace import Workspace

# ast-grep finds a child by its field, and cannot say which field a child has. So these are tried.
_FIELDS = """alias alternative argument arguments attribute body condition consequence constructor declaration
    declarator decorator definition field function index initializer key label left macro module_name name object
    operand parameter parameters path pattern property receiver result return_type right source subscript superclass
    superclasses trait type type_arguments type_parameters update value""".split()  # noqa: SIM905


class SyntaxNode(NamedTuple):
    depth: int
    kind: str
    field: str
    line: int
    text: str


class Syntax(NamedTuple):
    path: str
    grammar: str
    nodes: list[SyntaxNode]
    error_lines: list[int]


def syntax(workspace: Workspace, typed: str, line: int | None) -> Syntax:
    """With a line: only the nodes on it, and those around them."""
    context = workspace.context("check")
    path = locate(context, typed, workspace.environment.folder)
    if not context.snapshot.exists(path) or context.snapshot.is_folder(path):
        raise RepolawError(f"{path} is not a file", suggest(path, context.snapshot.files, "name a file of code"))
    if language_of(path).grammar_for(path) is None:
        raise RepolawError(f"there is no grammar for {described(path)}", "use `text.matches` for these files")
    try:
        parsed = parse_file(path, context.view.text(path) or "", lambda _: True)
    except UndecidedError as error:
        raise RepolawError(f"{path}: {error}", error.help) from None
    nodes = list(_walk(parsed.roots[0], line))
    if not nodes:
        raise RepolawError(f"{path} has no code on line {line}", "leave out --line to see the whole file")
    return Syntax(path, parsed.grammar.name, nodes, sorted(set(map(line_of, errors(parsed.roots[0])))))


def _walk(root: SgNode, line: int | None) -> Iterator[SyntaxNode]:
    todo = [(root, 0, "")]
    while todo:
        node, depth, field = todo.pop()
        if line is not None and not line_of(node) <= line <= node.range().end.line + 1:
            continue
        first_line, more, _ = node.text().strip().partition("\n")
        yield SyntaxNode(depth, node.kind(), field, line_of(node), first_line + (" …" if more else ""))
        if children := node.named_children():
            fields = {span_of(child): name for name in _FIELDS if (child := node.field(name))}
            todo += [(child, depth + 1, fields.get(span_of(child), "")) for child in reversed(children)]
