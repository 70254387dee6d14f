"""The text to insert for a waiver or an exception. Each has a reason that is plainly still to be written."""

from contextlib import suppress
from typing import NamedTuple

import yaml

from repolaw.languages.comments import Comments
from repolaw.languages.registry import language_of
from repolaw.lsp.remarks import Point, Waiving
from repolaw.lsp.spans import lines_of
from repolaw.model.lifting import NewException

_REASON = "TODO: say why"
_COMMENTS = {"//": "// %s", "#": "# %s", "--": "-- %s", "/*": "/* %s */", "{/*": "{/* %s */}", "<!--": "<!-- %s -->"}
_MUST_COME_FIRST = ("#!", "<?", "---")


class Insertion(NamedTuple):
    at: Point
    text: str


def waiver(path: str, text: str, waiving: Waiving) -> Insertion | None:
    """On a line of its own. None where no comment can stand, as inside a string or in JSON."""
    lines = lines_of(text)
    index = max(waiving.line - 1, 0)
    if not waiving.line and lines[0].startswith(_MUST_COME_FIRST):
        index = 1 if lines[0].startswith("#!") else len(lines) - 1
    if index >= len(lines) or (index and lines[index - 1].endswith("\\")) or language_of(path).name == "json":
        return None
    indent = lines[index].removesuffix(lines[index].lstrip())
    words = f"repolaw: allow {waiving.rule} -- {_REASON}"
    if form := _comment_form(path, lines, index, indent):
        return Insertion(Point(index, 0), f"{indent}{form % words}{_line_break(text)}")
    return None


def _comment_form(path: str, lines: list[str], index: int, indent: str) -> str | None:
    """The first that the file's grammar takes for a comment at this place. With no grammar, the language's usual."""
    language = language_of(path)
    if language.grammar_for(path) is None:
        return next((_COMMENTS[mark] for mark in language.comment_marks if mark in _COMMENTS), None)
    for mark, form in _COMMENTS.items():
        if mark == "//" and language.sort == "style":  # the grammar of CSS allows it, and browsers do not
            continue
        tried = "\n".join([*lines[:index], indent + form % "a b", *lines[index:]])
        if Comments(path, tried).is_in_a_comment((index, len(indent + mark) + 1)):
            return form
    return None


def exception(project: str, new: NewException) -> Insertion | None:
    """As the first of the `exceptions`, in the layout of the file. None unless the file then reads as it should."""
    entry = f'{{{new.keys}, reason: "{_REASON}"}}'
    with suppress(yaml.YAMLError, RecursionError, LookupError, TypeError):
        insertion = _place_for(project, entry)
        if insertion and _first_exception(_with(project, insertion)) == yaml.load(entry, yaml.BaseLoader):
            return insertion
    return None


def _with(text: str, insertion: Insertion) -> str:
    lines = lines_of(text)
    line, column = insertion.at
    lines[line] = lines[line][:column] + insertion.text + lines[line][column:]
    return "\n".join(lines)


def _first_exception(project: str) -> object:
    return yaml.load(project, yaml.BaseLoader)["exceptions"][0]


def _place_for(project: str, entry: str) -> Insertion | None:
    top = yaml.compose(project, yaml.BaseLoader)
    if top is None:
        lines = lines_of(project)
        return _as_a_new_key(project, entry, Point(len(lines) - 1, len(lines[-1])), indent="")
    if not isinstance(top, yaml.MappingNode):
        return None
    for key, value in top.value:
        if key.value == "exceptions":
            return _among(project, key, value, entry)
    if top.flow_style:
        return Insertion(_after_bracket(top), f"exceptions: [{entry}], ")
    end = Point(top.end_mark.line, top.end_mark.column)
    return _as_a_new_key(project, entry, end, indent=" " * top.start_mark.column)


def _as_a_new_key(project: str, entry: str, end: Point, indent: str) -> Insertion:
    added = [f"{indent}exceptions:", f"{indent}  - {entry}", ""]
    if end.column:
        added.insert(0, "")
    return Insertion(end, _line_break(project).join(added))


def _among(project: str, key: yaml.Node, listed: yaml.Node, entry: str) -> Insertion | None:
    line_break = _line_break(project)
    if isinstance(listed, yaml.ScalarNode) and not listed.value:
        end = Point(key.start_mark.line, len(lines_of(project)[key.start_mark.line]))
        return Insertion(end, f"{line_break}{' ' * key.start_mark.column}  - {entry}")
    if not isinstance(listed, yaml.SequenceNode):
        return None
    if listed.flow_style:
        return Insertion(_after_bracket(listed), f"{entry}, " if listed.value else entry)
    return Insertion(Point(listed.start_mark.line, 0), f"{' ' * listed.start_mark.column}- {entry}{line_break}")


def _after_bracket(node: yaml.Node) -> Point:
    return Point(node.start_mark.line, node.start_mark.column + 1)


def _line_break(text: str) -> str:
    if "\r\n" in text:
        return "\r\n"
    return "\n"
