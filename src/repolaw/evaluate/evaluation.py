"""One clingo pass over a request."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from repolaw.evaluate import instructions
from repolaw.evaluate.excuses import Earlier, Excuses
from repolaw.evaluate.request import Request
from repolaw.facts.answers import Answers
from repolaw.model.rules import VERBS, Finding, Rule, Verb
from repolaw.solve import inputs, solver, terms
from repolaw.solve.answer_set import AnswerSet, Unseen, read_answer_set
from repolaw.solve.evidence import Evidence, rules_in_play
from repolaw.solve.numbering import ActionTable, number_actions
from repolaw.solve.program import Program
from repolaw.solve.questions import Questions


class Evaluation(NamedTuple):
    request: Request
    rules: dict[str, Rule]  # those in play, with the instructions as rules
    evidence: Evidence
    excuses: Excuses
    answer_set: AnswerSet

    @property
    def table(self) -> ActionTable:
        return self.evidence.table

    def findings(self) -> list[tuple[int, Finding]]:
        """The findings and the gaps that are left open, each after the number of its action. A gap counts once."""
        identities = self.excuses.identities
        found = [(match.action, identities.of_finding(match)) for match in self.answer_set.findings()]
        gaps: dict[Finding, int] = {}
        for match in self.answer_set.open_gaps():
            gaps.setdefault(identities.of_gap(match), match.action)
        return found + [(number, gap) for gap, number in gaps.items()]

    def doubted(self, unseen: Iterable[Unseen]) -> set[tuple[str, str]]:
        """Each rule and path where the rule is undecided, or unseen in one of these ways. `repo` has an empty path."""
        actions = self.table.actions
        found = {(match.rule, actions[match.action].path) for match in self.answer_set.unsure()}
        for predicate in unseen:
            found.update((rule, actions[number].path) for number, rule, _ in self.answer_set.unseen(predicate))
        return found


def solve_once(
    request: Request,
    rules: Iterable[Rule],
    engine_files: Sequence[str] = (),
    more: Iterable[str] = (),
    earlier: Earlier | None = None,
    answers: Answers | None = None,
) -> Evaluation:
    """`engine_files` and `more` are added to those that give the verdicts. `answers` are those of an earlier pass."""
    evidence, excuses = _sources(request, rules, earlier or {}, answers)
    files = [*_verdict_files(request, excuses), "circle.lp", "output.lp", *engine_files]
    source = inputs.for_judging(evidence, files, [*more, *_request_facts(request, evidence, excuses)])
    atoms = solver.solve(source, Questions(evidence, excuses))

    in_play = {id: _with_quote_line(rule, request) for id, rule in evidence.rules.items()}
    in_play |= {each.id: instructions.as_rule(each) for each in request.instructions}
    return Evaluation(request, in_play, evidence, excuses, read_answer_set(evidence.table, atoms))


def screen(request: Request, rules: Iterable[Rule]) -> tuple[set[int], list[tuple[int, str]]]:
    """The numbers of the actions that stand out, and each that a guard admits with the rule whose guard that is."""
    evidence, excuses = _sources(request, rules, {})
    files = ["input.lp", "bearing.lp", "verdicts.lp", "screen.lp"]
    source = inputs.for_screening(evidence, files, _request_facts(request, evidence, excuses))
    atoms = solver.solve(source, Questions(evidence, excuses))
    return {number for [number] in atoms.get("stands_out", ())}, atoms.get("admitted", [])


def standalone_program(request: Request, rules: Iterable[Rule]) -> str:
    """The same pass as text for plain clingo, with every fact that was asked for written out."""
    evidence, excuses = _sources(request, rules, {})
    files = [*_verdict_files(request, excuses), "circle.lp", "plain.lp"]
    source = inputs.for_judging(evidence, files, _request_facts(request, evidence, excuses))
    questions = Questions(evidence, excuses)
    solver.solve(source, questions)
    return questions.standalone(str(source))


def prepare(program: Program) -> None:
    """For a process that waits for a tool call: a pass, one on the files before, and one with consequences."""
    files = ["input.lp", "bearing.lp", "excuses.lp", "instructions.lp", "verdicts.lp", "circle.lp", "output.lp"]
    files += ["parts.lp", "perception.lp", "modes.lp"]

    def texts(*verbs: Verb) -> list[str]:
        return [program.compiled[rule.id].text for rule in program.policy.rules_in_force() if rule.verb in verbs]

    usual = solver.assemble(files, [], texts(*VERBS, "lower"))
    whole = solver.assemble([*files, "consequences.lp"], [], texts(*VERBS, "lower", "warn"))
    solver.prepare([usual, usual, whole])


def _verdict_files(request: Request, excuses: Excuses) -> list[str]:
    """clingo takes time over each of its rules, whether or not anything comes of it."""
    files = ["input.lp", "bearing.lp"]
    if excuses.excusable:
        files.append("excuses.lp")
    if request.instructions:
        files.append("instructions.lp")
    return [*files, "verdicts.lp"]


def _sources(
    request: Request, rules: Iterable[Rule], earlier: Earlier, answers: Answers | None = None
) -> tuple[Evidence, Excuses]:
    """The two things that clingo asks while it grounds."""
    program = request.program
    table = number_actions(request.actions, request.context)
    kinds = table.kinds | request.plain_kinds
    evidence = Evidence(program, rules_in_play(program, rules, kinds), table, answers or Answers(program.policy))
    return evidence, Excuses(request, evidence, earlier)


def _request_facts(request: Request, evidence: Evidence, excuses: Excuses) -> Iterator[str]:
    yield from excuses.facts()
    yield from instructions.facts(request.instructions, evidence.table, request.context.view)
    if request.broken_quotes:
        yield terms.fact("suspended")
    if request.context.is_at_hook:
        yield terms.fact("agent")
    if request.is_exhaustive:
        yield terms.fact("exhaustive")
    if request.is_traced:
        from repolaw.solve.proof import tracing

        yield from tracing(evidence)


def _with_quote_line(rule: Rule, request: Request) -> Rule:
    if rule.source and rule.id in request.quote_lines:
        return rule._replace(source=rule.source._replace(line=request.quote_lines[rule.id]))
    return rule
