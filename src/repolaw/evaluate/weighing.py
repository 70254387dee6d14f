"""Adds consequences and a mode to a ruling. A policy that has no rule of either family never loads this."""

from repolaw.evaluate import consequences, modes
from repolaw.evaluate.request import Request
from repolaw.model.rules import Rule
from repolaw.model.rulings import Ruling
from repolaw.solve import families, terms
from repolaw.solve.rulings import RulingReader


def inputs(request: Request, rules: list[Rule]) -> tuple[list[str], list[str]]:
    """The engine files and the facts that consequences and modes need, if any rule of theirs is there."""
    verbs = {rule.verb for rule in rules}
    engine_files = []
    facts: list[str] = []
    if "warn" in verbs:
        engine_files += ["parts.lp", "consequences.lp"]
        facts += families.interests(request.program.policy)
    if "lower" in verbs or request.vector:
        engine_files += ["parts.lp", "perception.lp", "modes.lp"]
        facts += [terms.fact("caller", name, value) for name, value in modes.scaled(request.vector).items()]
    return list(dict.fromkeys(engine_files)), facts


def weighed(request: Request, reader: RulingReader, number: int, ruling: Ruling) -> Ruling:
    language = request.language or request.program.policy.settings["language"]
    if found := consequences.selected(reader, number, language):
        ranked = tuple(each for each in found if each.relevance is not None)
        flagged = tuple(each for each in found if each.relevance is None)
        ruling = ruling._replace(consequences=ranked, flagged=flagged)
    if reader.answer_set.rows("mode"):
        prices = (each.values for each in request.context.supplied if each.fact == "price" and each.holds)
        ruling = ruling._replace(judgement=modes.judgement(reader, number, language, next(prices, None)))
    return ruling
