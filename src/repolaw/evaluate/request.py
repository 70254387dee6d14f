"""Everything that one judgement rests on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repolaw.actions.tree import ActionTree
from repolaw.facts.context import FactContext
from repolaw.model.actions import Kind
from repolaw.model.rules import VERBS, Instruction, Locale, Rule, Verb
from repolaw.model.rulings import Note
from repolaw.solve.program import Program

ON_FILES: tuple[Kind, ...] = ("keep", "import")


class Request(NamedTuple):
    program: Program
    actions: Sequence[ActionTree]
    context: FactContext  # for the actions that have none of their own. It holds the folder and the environment
    instructions: Sequence[Instruction] = ()
    broken_quotes: tuple[Note, ...] = ()  # the quotations that no longer stand, which suspend the policy
    quote_lines: Mapping[str, int] = {}  # by rule: the line of each that does stand
    uses_baseline: bool = True
    passed_over: frozenset[str] = frozenset()  # rules that can find nothing new
    plain_files: Sequence[str] = ()  # they were found to be plainly permitted, and are only counted
    plain_kinds: frozenset[Kind] = frozenset()  # the kinds of action that those files come to
    earlier_program: Program | None = None  # the policy before the change, if that is another
    left_out: tuple[Note, ...] = ()  # what the question itself could not take in
    families: tuple[Verb, ...] = ()  # `warn` for consequences, and `lower` for a mode
    if_it_asks: tuple[Verb, ...] = ()  # more families, which are wanted only if an agent would have to stop
    vector: Mapping[str, object] = {}  # dimensions that the caller lowers
    language: Locale | None = None
    is_traced: bool = False  # the answer set says how far each rule got
    is_exhaustive: bool = False  # no action stands in for another


def rules_with(verbs: Sequence[Verb], request: Request) -> list[Rule]:
    """Those in force that the request does not pass over."""
    rules = request.program.policy.rules_in_force()
    return [rule for rule in rules if rule.verb in verbs and rule.id not in request.passed_over]


def rules_on_files(request: Request) -> list[Rule]:
    return [rule for rule in rules_with(VERBS, request) if not set(rule.kinds).isdisjoint(ON_FILES)]
