"""Which files are the team's guides."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from repolaw.facts import marks
from repolaw.facts.view import View
from repolaw.formats import markdown
from repolaw.model import patterns
from repolaw.model.errors import RepolawError, UndecidedError, suggest
from repolaw.model.rules import PROJECT
from repolaw.model.values import decode, is_binary

_USUAL_NAME = r"""(?:^|/)(?:
    (?:AGENTS?|CLAUDE|GEMINI)\.md | (?i:contributing)(?:\.(?:mdx?|markdown|rst|txt))?
    | \.cursorrules | \.windsurfrules | \.clinerules
    | \.github/copilot-instructions\.md | \.github/instructions/.+\.instructions\.md
    | (?:\.claude/rules|\.cursor/rules|\.windsurf/rules|\.clinerules)/.+\.mdc?
)$"""
_TEST_DATA = r"(?:^|/)(?:fixtures?|__fixtures__|testdata)/"
_IMPORT = rf"{markdown.CODE_SPAN}|(?:^|\s)@(?P<path>[\w./-]+\.(?:md|mdc|markdown|rst|txt))\b"


def find(view: View) -> list[str]:
    """Those under `guides`, or else those with a usual name and the files that they import."""
    if view.policy.guides:
        return without_links(view, _declared(view))
    paths = [path for path in view.snapshot.files if re.search(_USUAL_NAME, path, re.VERBOSE) and _is_own(view, path)]
    paths.sort(key=lambda path: (path.count("/"), path))
    for path in paths:  # the list grows
        paths += [imported for imported in _imported(view, path) if imported not in paths]
    return without_links(view, paths)


def text_of(view: View, path: str) -> str:
    try:
        content = view.snapshot.read(path)
    except UndecidedError as error:
        hint = "fix the file, or name the other guides on the command line"
        raise RepolawError(f"the guide {path} cannot be read: {error}", hint) from None
    if content is None:
        raise RepolawError(f"there is no file {path}", suggest(path, view.snapshot.files, "name a file that exists"))
    if is_binary(content):
        raise RepolawError(f"the guide {path} is not text: it holds NUL bytes", "save it as UTF-8")
    return decode(content)


def statements_of(view: View, path: str) -> list[markdown.Statement]:
    def parse() -> list[markdown.Statement]:
        try:
            return markdown.statements(text_of(view, path), is_rst=path.endswith(".rst"))
        except UndecidedError as error:
            raise RepolawError(f"the guide {path} cannot be read: {error}", "flatten them") from None

    return view.once(("statements", path), parse)


def without_links(view: View, paths: Sequence[str]) -> list[str]:
    """Each file once, under its own name if that is among them."""
    names: dict[str, str] = {}
    for path in paths:
        real = _real_path(view, path)
        if real == path or real not in names:
            names[real] = path
    return list(names.values())


def _real_path(view: View, path: str) -> str:
    try:
        return view.snapshot.follow(path)
    except UndecidedError:  # reading it will say why
        return path


def _declared(view: View) -> list[str]:
    wanted = view.policy.guides
    for pattern in wanted:
        if not pattern.startswith("!") and not any(patterns.winner([pattern], [path]) for path in view.snapshot.files):
            hint = suggest(pattern, view.snapshot.files, "correct it, or remove it")
            raise RepolawError(f"{PROJECT}: `{pattern}` under `guides` matches no file", hint)
    return [path for path in view.snapshot.files if patterns.winner(wanted, [path])]


def _is_own(view: View, path: str) -> bool:
    if view.is_under_ignore(path) or re.search(_TEST_DATA, path):
        return False
    return not marks.is_vendored(view, path, is_folder=False)


def _imported(view: View, path: str) -> Iterator[str]:
    """Claude Code and Gemini put the file that `@docs/style.md` names in its place."""
    names = [found["path"] for each in statements_of(view, path) for found in re.finditer(_IMPORT, each.text)]
    for name in dict.fromkeys(filter(None, names)):
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        if imported in view.snapshot.files:
            yield imported
