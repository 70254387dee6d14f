"""Who acts, and who owns what."""

from collections.abc import Iterator

from repolaw.facts.context import FactContext
from repolaw.facts.owners import PLACES
from repolaw.facts.rows import Hit
from repolaw.facts.view import View
from repolaw.model.errors import UndecidedError


def actor(context: FactContext) -> str:
    if context.actor:
        return context.actor
    if context.pull_request and (author := context.pull_request.values.get("author")):
        return str(author)
    if context.commits and context.commits[-1].email:
        return context.commits[-1].email
    raise UndecidedError("nobody is named as the actor; pass --as")


def actor_label(context: FactContext) -> str:
    try:
        return actor(context)
    except UndecidedError:
        return "someone"


def actor_is_agent(context: FactContext) -> bool:
    return context.is_agent


def team_members(context: FactContext) -> list[tuple[str, str]]:
    """The rows of the table `member`: a team in lower case, and a login."""
    table = context.policy.tables.get("member")
    if table is None:
        return []
    return [(str(row[0]).removeprefix("@").casefold(), str(row[-1]).removeprefix("@")) for row in table.rows]


def _owners(context: FactContext, view: View, path: str) -> list[str]:
    found = []
    for name in view.owners_of(path):
        found.append(name)
        found += [login for team, login in team_members(context) if team == name.casefold()]
    return found


def approvers(context: FactContext, path: str) -> list[str]:
    return _owners(context, context.approvers_view, path)


def owner(context: FactContext, path: str, as_it_stands: bool = False) -> Iterator[Hit | UndecidedError]:
    view = context.view if as_it_stands else context.approvers_view
    for who in _owners(context, view, path):
        yield Hit((who,), path, 0, who)
    if not view.owners.path and not context.is_example:
        yield UndecidedError("there is no CODEOWNERS file", f"add one of {', '.join(PLACES)}")


def codeowner(context: FactContext) -> Iterator[Hit]:
    owners = context.view.owners
    for line in owners.lines:
        for name in line.owners:
            yield Hit((name,), owners.path, line.number, name)
