"""The values under `with`: checked by their parameter's type, and put as a condition needs them."""

import difflib
import re
from collections.abc import Callable
from typing import NamedTuple

from repolaw.formats.nodes import Node, Text, text_at
from repolaw.languages.registry import language_of
from repolaw.model.patterns import WITH_ANY_ENDING
from repolaw.model.targets import PACKAGE_PREFIX
from repolaw.policy import keys
from repolaw.policy.fields import Fields
from repolaw.policy.templates import Parameter

_NEARLY_THE_SAME = 0.9
_NO_FULL_NAME = r"^(crate|self|super)::|^\.\.?\w|\w\.\.$"
_EVERYTHING_IN_IT = r"(?<=\w)(\.|::)\*$"
_NOT_ONE_COMMAND = r"[;&|<>()]|^\w+=|^pkg:|^-"
_BETWEEN_WORDS = r"(?:\s|[#*/;!-])+"  # a header may be wrapped anew, with comment marks at the start of each line
_COMMENT_MARKS = r"[#*/;!<>-]+"
_YEARS = r"\d{4}(?:\s*[-–,]\s*(?:\d{4}|present))*"


class Values(NamedTuple):
    written: list[Text]  # for a message
    meant: list[Text]  # for a pattern or a condition


def read(fields: Fields, parameter: Parameter, node: Node) -> Values:
    what = f"`{parameter.name}`"
    given = fields.texts(node, what)
    written = []
    for text in given:
        _refuse_a_near_miss(fields, parameter, text)
        written += fields.texts(parameter.means.get(text, text), what)
    is_blank = not fields.items(node) or any(not text.strip() for text in given)
    if is_blank:
        fields.refuse(node.place, f"{what} is empty", "give it a value")
    if is_blank or not written:
        return Values([], [])
    written = [_placed(text, node) for text in written]
    return Values(written, _BY_TYPE[parameter.type](fields, written))


def _refuse_a_near_miss(fields: Fields, parameter: Parameter, text: Text) -> None:
    """`commits` would be taken for a program of that name."""
    close = difflib.get_close_matches(text.lower(), parameter.means, n=1, cutoff=_NEARLY_THE_SAME)
    if close and text not in parameter.means:
        fields.refuse(text.place, f"`{text}` is not a value of `{parameter.name}`", f"did you mean `{close[0]}`?")


def _placed(text: Text, node: Node) -> Text:
    """A value that the template supplied is told of at the word that it stands for."""
    if text.place.file == node.place.file:
        return text
    return text_at(text, node.place)


def _as_written(fields: Fields, texts: list[Text]) -> list[Text]:
    return [text_at(text.strip(), text.place) if "\n" in text else text for text in texts]


def _paths(fields: Fields, texts: list[Text]) -> list[Text]:
    if texts[0].startswith("!"):
        return [text_at("*", texts[0].place), *texts]
    return texts


def _imports(fields: Fields, texts: list[Text]) -> list[Text]:
    """`requests` is a package and `src/db/` a folder, while `net/http` and `chart.js` could be a package or a path."""
    found = []
    for text in texts:
        name = text.removeprefix("!")
        if "/" not in name and re.search(_NO_FULL_NAME, name):
            hint = "write the package's full name, such as `shop.db` or `shop::db`, or a path such as `src/db/`"
            fields.refuse(text.place, f"`{name}` is not the full name of a package, so it would never match", hint)
        negation = text.removesuffix(name)
        found += [text_at(negation + reading, text.place) for reading in _readings_of_an_import(name)]
    return found


def _readings_of_an_import(name: str) -> list[str]:
    if name.startswith(("/", "./", "*", PACKAGE_PREFIX)) or name.endswith("/"):
        return [name]
    if language_of(name).reads_imports:
        return [PACKAGE_PREFIX + name, name]
    if "/" in name:
        return [PACKAGE_PREFIX + name, name + WITH_ANY_ENDING]
    return [PACKAGE_PREFIX + re.sub(_EVERYTHING_IN_IT, "", name)]


def _commands(fields: Fields, texts: list[Text]) -> list[Text]:
    for text in texts:
        if re.search(_NOT_ONE_COMMAND, text.strip()):
            hint = "give the leading words of one command, such as `npm install`, and list several as `[a, b]`"
            fields.refuse(text.place, f"`{text}` is not the start of a command, so it would never match", hint)
    return [text_at(" ".join(text.split()), text.place) for text in texts]


def _subcommands(fields: Fields, texts: list[Text]) -> list[Text]:
    for text in texts:
        *_, last = text.split()
        if last.startswith("-") and last != text:
            message = f"`{text}` would be missed if `{last}` came later in the command"
            fields.refuse(text.place, message, "leave the flag out; to forbid a flag, use the template `banned-flag`")
    return _commands(fields, texts)


def _flags(fields: Fields, texts: list[Text]) -> list[Text]:
    """`[-s, --signoff]` is taken for two spellings of one flag."""
    for text in texts:
        if not text.lstrip("{").startswith("-"):
            fields.refuse(text.place, f"`{text}` is not a flag", "write it with its dashes, as in `--force`")
        elif re.search(r",\s+-", text):
            fields.refuse(text.place, f"`{text}` is more than one flag", "list them, as in `[--force, -f]`")
    short, *others = sorted(texts, key=len)
    if len(others) == 1 and re.fullmatch(r"-\w", short) and others[0].startswith(f"-{short}"):
        return [text_at(f"{{{short},{others[0]}}}", short.place)]
    return texts


def _literal(fields: Fields, texts: list[Text]) -> list[Text]:
    """A regular expression that finds these lines under any comment marks. `YYYY` is any year or years."""
    words = " ".join(texts).split()
    without_marks = [word for word in words if not re.fullmatch(_COMMENT_MARKS, word)]
    regex = _BETWEEN_WORDS.join(map(re.escape, without_marks or words))
    return [text_at(regex.replace("YYYY", _YEARS), texts[0].place)]


_BY_TYPE: dict[keys.ParameterType, Callable[[Fields, list[Text]], list[Text]]] = {
    "text": _as_written,
    "paths": _paths,
    "imports": _imports,
    "commands": _commands,
    "subcommands": _subcommands,
    "flags": _flags,
    "literal": _literal,
}
