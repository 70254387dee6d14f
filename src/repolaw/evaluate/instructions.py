"""Which actions each instruction names. How far it reaches from there is for `engine/instructions.lp` to say."""

from collections.abc import Iterator, Sequence

from repolaw.facts.view import View
from repolaw.model import patterns
from repolaw.model.actions import Action, target_shape
from repolaw.model.errors import Place
from repolaw.model.rules import Instruction, InstructionVerb, Rule, Verb
from repolaw.model.values import show_date
from repolaw.solve.numbering import ActionTable
from repolaw.solve.terms import fact, symbol

_VERBS: dict[InstructionVerb, Verb] = {"allow": "permit", "never": "forbid"}


def as_rule(instruction: Instruction) -> Rule:
    reason = f"a person said: {instruction.verb} {instruction.kind} {instruction.target}"
    if instruction.reason:
        reason += f" ({instruction.reason})"
    reason += f", until {show_date(instruction.expires, '%Y-%m-%d %H:%M UTC')}"
    return Rule(
        instruction.id,
        _VERBS[instruction.verb],
        (instruction.kind,),
        Place("instructions"),
        strength="instruction",
        details={"reason": reason},
    )


def facts(instructions: Sequence[Instruction], table: ActionTable, view: View) -> Iterator[str]:
    for instruction in instructions:
        word = symbol(instruction.verb)
        yield fact("rule", instruction.id, symbol(_VERBS[instruction.verb]), word)
        for flag in instruction.flags:
            yield fact("names_flag", instruction.id, flag)
        for number, action in enumerate(table.actions):
            if _names(view, instruction, action):
                yield fact("instruction", instruction.id, word, number)


def _names(view: View, instruction: Instruction, action: Action) -> bool:
    if action.kind != instruction.kind:
        return False
    if instruction.verb == "never":
        if not set(instruction.flags).issubset(action.flags):
            return False
        if action.kind == "push" and action.target.endswith("/*"):
            return True
    if action.target == instruction.target:
        return True
    if instruction.verb == "allow" and action.kind == "shell":
        return False  # to allow a whole line by its first words would allow whatever follows a `;`
    if instruction.verb == "allow" and action.kind == "run":  # as it is written: `make test` is not `make deploy test`
        return patterns.matches_command([instruction.target], action.target.split())
    return target_matches(view, [instruction.target], action)


def target_matches(view: View, wanted: Sequence[str], action: Action) -> bool:
    """The kind of pattern follows the kind of action."""
    if action.has_unknown_target:
        return False
    shape = target_shape(action.kind)
    if shape == "path":
        return bool(view.matches(action.target, wanted, action.full_names))
    if shape == "command":
        from repolaw.model import spellings

        return spellings.text_fits(view.catalog, wanted, action.target)
    if shape == "ref":
        _remote, _, ref = action.target.partition("/")
        return patterns.matches_name(wanted, action.target, ref)
    return patterns.matches_name(wanted, action.target)
