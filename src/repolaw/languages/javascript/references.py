"""The ways to use a file that are no `import` or `require`: comments that TypeScript reads, and bundlers' calls."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from repolaw.languages import trees
from repolaw.languages.javascript.clauses import names_in_clause
from repolaw.languages.statements import DYNAMIC, EVERY_NAME, GLOB, PATH, TYPE_ONLY, Statement
from repolaw.languages.trees import line_of

_FUNCTIONS = r"^(\(?import\.meta( as \w+\))?\.(glob\w*|resolve)|Astro\.glob|require\.(resolve|context))$"
_SIGNS_OF_CALLS = r"\.glob|import\.meta\.(url|resolve)|require\.\w"
_CALLS = trees.matcher(
    {
        "any": [
            {"kind": "new_expression", "has": {"field": "constructor", "regex": "^URL$"}},
            {"kind": "call_expression", "has": {"field": "function", "regex": _FUNCTIONS}},
        ]
    }
)
_REFERENCE = r"""///\s*<reference\s+(?P<sort>path|types)\s*=\s*["'](?P<name>[^"']+)["']"""
_IMPORT_TAG = r"""@(?P<clause>import\s[^@'"]*?\bfrom\s*["'](?P<module>[^"'\n]+)["'])"""
_TYPE_OF_A_TAG = r"@(?!link|see|example)\w+\s*\{(?:[^@]|@(?<=['\"]@))*"
_IMPORT_TYPE = re.compile(r"""import\(\s*["'](?P<module>[^"'\n]+)["']\s*\)(?:\.(?P<name>[\w$]+))?""")
_BASE = r"""\bbase\s*:\s*["'`]([^"'`]+)"""
_WRITTEN_FOLDER = r"""["'`](?P<folder>\.[^"'`$\\]*/)"""


def statements_in(root: SgNode, *, reads_jsdoc: bool) -> Iterator[Statement]:
    """TypeScript reads JSDoc's types only in JavaScript."""
    for comment in root.find_all(kind="comment"):
        text = comment.text()
        if text.startswith("///"):
            yield from _in_directive(comment)
        elif reads_jsdoc and text.startswith("/**") and "import" in text:
            yield from _in_jsdoc(text, line_of(comment))
    if re.search(_SIGNS_OF_CALLS, root.text()):  # a rule with a regular expression is slow to set up
        for call in root.find_all(_CALLS):
            yield from _in_call(call)


def written_out(node: SgNode) -> str | None:
    """The text of a string, unless part of it is computed."""
    if node.kind() in ("string", "template_string") and "${" not in node.text():
        return node.text()[1:-1]
    return None


def computed(name: SgNode, line: int, flags: int) -> Statement:
    """For a module whose name is computed. The folder that it starts with may still be written out."""
    return ("", line, flags, re.findall(f"^{_WRITTEN_FOLDER}", name.text()))


def _in_directive(comment: SgNode) -> Iterator[Statement]:
    if reference := re.match(_REFERENCE, comment.text()):
        name = reference["name"]
        if reference["sort"] == "path" and not name.startswith(("./", "../")):
            name = f"./{name}"
        yield (name, line_of(comment), TYPE_ONLY, ())


def _in_jsdoc(comment: str, first_line: int) -> Iterator[Statement]:
    text = re.sub(r"(?m)^[ \t]*\*(?!/)", " ", comment)
    for tag in re.finditer(_IMPORT_TAG, text):
        names = [name for name, _ in names_in_clause(tag["clause"]) if name != EVERY_NAME]
        yield (tag["module"], first_line + text.count("\n", 0, tag.start()), TYPE_ONLY, names)
    for tag in re.finditer(_TYPE_OF_A_TAG, text):
        for found in _IMPORT_TYPE.finditer(text, *tag.span()):
            names = [found["name"]] if found["name"] else []
            yield (found["module"], first_line + text.count("\n", 0, found.start()), TYPE_ONLY, names)


def _in_call(call: SgNode) -> Iterator[Statement]:
    arguments = items_of(call.field("arguments") or call)
    if not arguments:
        return
    first, *others = arguments
    function = (call.field("function") or call).text()
    line = line_of(call)
    name = written_out(first)
    if call.kind() == "new_expression":
        if [other.text() for other in others] == ["import.meta.url"]:
            yield from _in_address(first, line)
    elif "glob" in function:
        options = " ".join(each.text() for each in others)
        is_eager = function.endswith("Eager") or re.search(r"\beager\s*:\s*true", options)
        flags = 0 if is_eager else DYNAMIC
        base = "".join(re.findall(_BASE, options))
        yield _glob(first, base, line, flags)
    elif function == "require.context":
        folders = [f"{name}/"] if name else []
        yield ("", line, DYNAMIC, folders)
    elif name is not None:
        yield (name, line, DYNAMIC, ())


def _in_address(address: SgNode, line: int) -> Iterator[Statement]:
    """A bundler follows one that is computed only if its folder is written out."""
    name = written_out(address)
    if name is None and re.match(_WRITTEN_FOLDER, address.text()):
        yield computed(address, line, DYNAMIC)
    elif name and not re.match(r"/|\w+:", name):
        yield (name, line, DYNAMIC | PATH, ())


def _glob(argument: SgNode, base: str, line: int, flags: int) -> Statement:
    items = items_of(argument) if argument.kind() == "array" else [argument]
    globs = list(filter(None, map(written_out, items)))
    if not globs or len(globs) < len(items):
        return computed(argument, line, DYNAMIC)
    if base:
        globs = [re.sub(r"^(!?)(?=\.)", lambda start: f"{start[1]}{base}/", glob) for glob in globs]
    first, *others = globs
    return (first, line, flags | GLOB, others)


def items_of(node: SgNode) -> list[SgNode]:
    return [child for child in node.named_children() if child.kind() != "comment"]
