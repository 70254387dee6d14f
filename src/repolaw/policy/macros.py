"""The `define` entries of rule files."""

from repolaw.formats.nodes import Pairs, text_at
from repolaw.model.actions import KINDS
from repolaw.policy import checker, faults, keys, rule_reader, written
from repolaw.policy.check_context import Macro, Names
from repolaw.policy.fields import Fields
from repolaw.policy.project import is_free_name
from repolaw.policy.written import Written


def with_macros(fields: Fields, names: Names, definitions: list[Pairs], pack: str) -> Names:
    macros: dict[str, list[Macro]] = {}
    calls = []
    for node in definitions:
        if defined := _read_definition(fields, node, names, pack):
            head, macro = defined
            macros.setdefault(head.tree.text, []).append(macro)
            calls.append(_call_with_any_arguments(head))
    names = names._replace(macros=macros)
    if not pack:  # so that a macro which no rule uses is checked too
        checker.check(fields, names, calls, kinds=tuple(KINDS), syntax={}, mentions="")
    return names


def _read_definition(fields: Fields, node: Pairs, names: Names, pack: str) -> tuple[Written, Macro] | None:
    """The head, such as `name(A, B)`, and the macro."""
    entry = fields.mapping(node, keys.MACRO)
    heads = written.parsed(fields, fields.text(entry["define"], "`define`"), node.place)
    if not heads:
        return None
    [head] = heads
    name = head.tree.text
    parameters = tuple(child.text for child in head.tree.children if child.kind == "variable")
    has_distinct_variables_only = len(set(parameters)) == len(head.tree.children)
    if not (head.tree.is_name and has_distinct_variables_only):
        fields.refuse(node.place, f"`{head.text}` is not a name with variables", "write `name(A, B)`")
        return None
    if "when" not in entry and "unless" not in entry:
        fields.refuse(node.place, f"the macro `{head.text}` has no conditions", "add `when:`")
    if not pack and not is_free_name(fields, text_at(name, node.place), names.facts):
        return None
    syntax = rule_reader.syntax_objects(fields, entry.get("syntax"))
    body = rule_reader.conditions(fields, entry)
    if not pack:
        placeholders = ["${" + parameter + "}" for parameter in parameters]
        elsewhere = " ".join([*placeholders, *syntax.values()])
        fields.faults += faults.lone_variables(name, body, elsewhere)
    return head, Macro(parameters, body, syntax)


def _call_with_any_arguments(head: Written) -> Written:
    """`name(_, _)` for `name(A, B)`."""
    arguments = tuple(child._replace(text="_") for child in head.tree.children)
    return head._replace(tree=head.tree._replace(children=arguments))
