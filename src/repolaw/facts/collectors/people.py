"""Who acts, and who owns what."""

from collections.abc import Iterable, Iterator

from repolaw.facts.context import FactContext
from repolaw.facts.owners import PLACES, Owners
from repolaw.facts.rows import Hit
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


def teams_in_the_table(context: FactContext) -> dict[str, list[str]]:
    """The logins of each team in the table `member`, by its name in lower case."""
    teams: dict[str, list[str]] = {}
    if table := context.policy.tables.get("member"):
        for row in table.rows:
            team = str(row[0]).removeprefix("@").casefold()
            teams.setdefault(team, []).append(str(row[-1]).removeprefix("@"))
    return teams


def teams(context: FactContext) -> dict[str, list[str]]:
    """Also those that came with the pull request."""
    found = teams_in_the_table(context)
    if context.pull_request:
        for team, logins in context.pull_request.teams.items():
            found.setdefault(team, []).extend(logins)
    return found


def with_members(names: Iterable[str], teams: dict[str, list[str]]) -> list[str]:
    found = []
    for name in names:
        found += [name, *teams.get(name.casefold(), ())]
    return list(dict.fromkeys(found))


def asked_owners(context: FactContext, *, as_it_stands: bool = False) -> Owners:
    """The report then tells of the file's faults."""
    if as_it_stands:
        owners = context.view.owners_if_asked = context.view.owners()
    else:
        owners = context.approvers_view.owners_if_asked = context.approving_owners
    return owners


def approvers(context: FactContext, path: str) -> list[str]:
    return with_members(asked_owners(context).of_path(path), teams(context))


def owner(context: FactContext, path: str, as_it_stands: bool = False) -> Iterator[Hit | UndecidedError]:
    owners = asked_owners(context, as_it_stands=as_it_stands)
    known = teams_in_the_table(context) if as_it_stands else teams(context)
    for who in with_members(owners.of_path(path), known):
        yield Hit((who,), path, 0, who)
    if not owners.path and not context.is_example:
        yield UndecidedError("there is no CODEOWNERS file", f"add one of {', '.join(PLACES)}")


def owner_optional(context: FactContext, path: str, as_it_stands: bool = False) -> bool:
    lines = asked_owners(context, as_it_stands=as_it_stands).deciding(path)
    return bool(lines) and not any(line.approvals for line in lines)


def codeowner(context: FactContext) -> Iterator[Hit]:
    owners = context.view.owners()
    for line in owners.lines:
        for name in line.owners:
            yield Hit((name,), owners.path, line.number, name)
