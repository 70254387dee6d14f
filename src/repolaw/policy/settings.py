"""The settings in `project.yaml` that go with consequence and perception rules."""

from repolaw.formats.nodes import Node, Text
from repolaw.model import shipped
from repolaw.model.errors import Place
from repolaw.model.rules import Settings
from repolaw.policy import keys
from repolaw.policy.fields import Fields, Mapping


def read(fields: Fields, top: Mapping) -> Settings:
    selection = fields.mapping(top.get("consequences"), keys.CONSEQUENCE_SELECTION)
    min_relevance = selection.get("min_relevance")
    weights, tiers = _read_interests(fields, top.get("interests"))
    return {
        "k": fields.number(selection.get("k"), "`k`", default=2, most=1000, scale=1),
        "min_relevance": fields.number(min_relevance, "`min_relevance`", default=0.1, most=11, scale=10_000),
        "weights": weights,
        "tiers": tiers,
        "roots": list(fields.strings(top.get("roots"), "`roots`")),
        "language": fields.choice(top.get("language"), keys.LANGUAGE) or "en",
        "stakes": fields.choice(top.get("stakes"), keys.STAKES) or "product",
    }


def _read_interests(fields: Fields, section: Node | None) -> tuple[dict[str, int], dict[str, str]]:
    """The weights and the tiers that the team gives."""
    weights = {}
    tiers: dict[str, str] = {}
    for name, node in fields.mapping(section, keys.INTERESTS).items():
        if isinstance(node, Text):
            entry: Mapping = {"weight": node}
        else:
            entry = fields.mapping(node, keys.INTEREST)
        if "weight" in entry:
            weights[str(name)] = fields.number(entry["weight"], "`weight`", default=0.5, most=10)
        if "tier" in entry:
            tier = fields.choice(entry["tier"], keys.TIER) or "2"
            _refuse_change_of_tier(fields, name, tier, node.place)
            tiers[str(name)] = tier
    return weights, tiers


def _refuse_change_of_tier(fields: Fields, interest: str, tier: keys.Tier, place: Place) -> None:
    """The engine fixes the tiers of the interests that it knows."""
    for name, fixed, _ in shipped.engine_table("consequences.lp", "built_in"):
        if name == interest and fixed != tier:
            fields.refuse(place, f"`{interest}` has the tier {fixed}, which cannot be changed", "give a weight only")
