"""What each built-in fact takes and means, for `facts --list` and the editor."""

from repolaw.model.facts import Fact, Parameter, ParameterType
from repolaw.model.values import PLACEHOLDER

_LEGEND = """\
You supply a lower-case argument, and the fact finds a capitalised one. An argument in [brackets] may be left out.
A fact with `→ type` has a value, which you compare. A fact with † gives a finding its line.
"""
_SYNTAXES: dict[ParameterType, str] = {
    "regex": "a regular expression",
    "pattern": "a path pattern",
    "glob": "a glob",
    "words": "words of a command, each a glob",
    "code": "a code pattern",
    "caseless": "text in any letter case",
}


def listing(topics: dict[str, list[Fact]]) -> str:
    paragraphs = [_LEGEND]
    for topic, facts in topics.items():
        paragraphs.append(f"{topic}\n" + "".join(map(_entry, facts)))
    return "\n".join(paragraphs)


def _entry(fact: Fact) -> str:
    lines = [f"  {signature(fact)}: {meaning(fact)}"]
    if syntaxes := [f"{each.name} is {_SYNTAXES[each.type]}" for each in fact.parameters if each.type in _SYNTAXES]:
        lines.append(f"      arguments: {'; '.join(syntaxes)}")
    if fact.can_read or fact.consults:
        lines.append(f"      reads: {fact.can_read or fact.consults}")
    if fact.undecided:
        lines.append(f"      undecided if: {fact.undecided}")
    return "".join(f"{line}\n" for line in lines)


def _argument(parameter: Parameter) -> str:
    name = parameter.name
    if not parameter.given:
        name = name.capitalize()
    if parameter.default is None:
        return name
    if parameter.default in ("", "_"):
        return f"[{name}]"
    return f"[{name}={parameter.default}]"


def signature(fact: Fact) -> str:
    text = f"`{fact.name}`"
    if fact.written_parameters:
        arguments = ", ".join(map(_argument, fact.written_parameters))
        text = f"`{fact.name}({arguments})`"
    if fact.valued:
        text += f" → {fact.parameters[-1].type}"
    if fact.located:
        text += " †"
    return text


def meaning(fact: Fact) -> str:
    sentence = PLACEHOLDER.sub(r"*\1*", fact.says)
    choices = [f"*{each.name}* is one of {', '.join(each.choices)}." for each in fact.parameters if each.choices]
    return " ".join(filter(None, [f"{sentence[0].upper()}{sentence[1:]}.", fact.note, *choices]))
