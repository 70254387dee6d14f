"""One new import can bring about hundreds of findings in files that nobody touched. They are told once, at its line."""

from collections import Counter

from repolaw.model.values import counted
from repolaw.report.items import Item


def at_their_causes(found: list[Item]) -> list[Item]:
    """In the same order. A finding that does not follow from a changed import is left as it is."""
    cycle_rules = _rules_about_cycles(found)
    alike: dict[tuple[str, str], list[Item]] = {}
    for item in found:
        if _is_on_a_cycle(item, cycle_rules):
            alike.setdefault((item.rule, ""), []).append(item)
        elif item.chain and item.changed_at and not item.reason:
            alike.setdefault((item.rule, item.changed_at), []).append(item)

    told: dict[int, list[Item]] = {}  # by an item's id: what is told in its place
    for (_, place), group in alike.items():
        told |= {id(item): [] for item in group}
        if place:
            told[id(group[0])] = [_chains_through(place, group)]
        else:
            told[id(group[0])] = _where_cycles_close(group)
    return [each for item in found for each in told.get(id(item), [item])]


def one_for_each_cycle(found: list[Item]) -> list[Item]:
    """Of one rule's findings. The imports that the most cycles pass through come first."""
    cycle_rules = _rules_about_cycles(found)
    links = [item for item in found if _is_on_a_cycle(item, cycle_rules)]
    cycles_through = Counter(place for item in links for place in item.chain)
    links.sort(key=lambda item: (not item.chain, -cycles_through[item.place]))
    chosen = []
    passed: set[str] = set()
    for item in links:
        if item.place not in passed:
            chosen.append(item)
            passed.update(item.chain)
    return chosen + [item for item in found if not _is_on_a_cycle(item, cycle_rules)]


def _rules_about_cycles(found: list[Item]) -> set[str]:
    return {item.rule for item in found if item.chain and item.chain[-1] == item.path}


def _is_on_a_cycle(item: Item, cycle_rules: set[str]) -> bool:
    """In a very large tangle, not every import has its chain."""
    return item.rule in cycle_rules and not item.reason and (not item.chain or item.chain[-1] == item.path)


def _where_cycles_close(links: list[Item]) -> list[Item]:
    closing = one_for_each_cycle([item for item in links if item.is_changed])
    if not closing:
        return links
    first, *others = closing
    if more := len(links) - len(closing):
        first = first._replace(message=f"{first.message}, which now includes {counted(more, 'other import')}")
    return [first, *others]


def _chains_through(place: str, group: list[Item]) -> Item:
    first = min(group, key=lambda item: (not item.is_changed, len(item.chain)))
    if not first.is_changed:
        path, _, line = place.rpartition(":")
        first = first._replace(path=path, line=int(line))
    if more := len(group) - 1:
        return first._replace(message=f"{first.message}; this import leads to {counted(more, 'more finding')}")
    return first
