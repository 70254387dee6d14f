"""The directives of go.mod and go.work files."""

import re

_COMMENT = r"(^|\s)//.*"
_WORD = r'"[^"]*"|[()]|[^\s()]+'


def directives(text: str, verb: str) -> list[list[str]]:
    """The words of each line with this verb, such as `require`, in a block or not."""
    found = []
    block_verb = ""
    for line in text.split("\n"):
        words = _words(line)
        if words[1:2] == ["("]:
            block_verb, _, *words = words

        if block_verb == verb:
            found += _entries_in_block(words)
        elif not block_verb and words[:1] == [verb]:
            found.append(_without_closing_bracket(words[1:]))

        if ")" in words:
            block_verb = ""
    return [words for words in found if words]


def _words(line: str) -> list[str]:
    code = re.sub(_COMMENT, "", line)
    return [word.strip('"`') for word in re.findall(_WORD, code)]


def _entries_in_block(words: list[str]) -> list[list[str]]:
    if ")" in words and "=>" not in words:  # `use (./a ./b)` has an entry for each word
        return [[word] for word in words[:-1]]
    if words[:1] == [")"]:
        return []
    return [_without_closing_bracket(words)]


def _without_closing_bracket(words: list[str]) -> list[str]:
    return [word for word in words if word != ")"]
