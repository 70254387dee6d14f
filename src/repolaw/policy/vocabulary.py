"""The fact that each of the team's groups, orders and tables adds to the built-in ones."""

from repolaw.model.facts import Fact, Parameter, ParameterType
from repolaw.model.rules import Group, Table

_PEOPLE = "member"  # the table of teams and their logins


def group_fact(name: str, group: Group) -> Fact:
    path = Parameter("path", "path", given=True)
    if not group.named:
        return Fact(name, (path,), f"${{path}} is in the group {name}", "name")
    member = Parameter("member", "any", given=False)
    if names := tuple(each.name for each in group.members if each.name):
        member = Parameter("member", "text", given=False, choices=names)
    return Fact(name, (path, member), f"${{path}} is in the {name} ${{member}}", "name")


def order_fact(name: str, choices: tuple[str, ...]) -> Fact:
    return Fact(name, _cells(name, 2, choices), f"${{cell1}} comes before ${{cell2}} in {name}", "decisions")


def table_fact(name: str, table: Table) -> Fact:
    width = 1
    if table.rows:
        width = len(table.rows[0])
    elif name == _PEOPLE:
        width = 2
    cells = _cells(name, width)
    listed = ", ".join(f"${{{cell.name}}}" for cell in cells)
    return Fact(name, cells, f"{name} lists {listed}", "decisions")


def _cells(name: str, width: int, choices: tuple[str, ...] = ()) -> tuple[Parameter, ...]:
    type: ParameterType = "person" if name == _PEOPLE else "any"
    return tuple(Parameter(f"cell{number}", type, given=False, choices=choices) for number in range(1, width + 1))
