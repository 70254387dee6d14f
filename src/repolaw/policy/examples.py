"""The `examples` of a rule, as `rules test` runs them."""

from repolaw.formats.nodes import Node
from repolaw.model.rules import Example
from repolaw.policy.fields import Fields

OUTCOMES = ("applied", "overruled", "excused", "blocked", "undecided", "advised", "on-trial", "shown", "silent")
CHOICES = {
    "verdict": ("permitted", "forbidden", "undetermined"),
    "outcome": OUTCOMES,
    "mode": tuple(f"M{number}" for number in range(1, 9)),
}
GIVEN = ("content", "message", "actor", "instructed", "domain", "audience", "yes")
KEYS = ("name", "action", "flags", "files", "before", "facts", "rule", *CHOICES, *GIVEN)


def read(fields: Fields, node: Node | None) -> tuple[Example, ...]:
    return tuple(_example(fields, item) for item in fields.items(node))


def _files(fields: Fields, node: Node | None) -> dict[str, str]:
    found = {}
    for path, content in fields.mapping(node, "the files of an example").items():
        if path.startswith("/") or {"..", "", ".git"} & set(path.split("/")):
            fields.refuse(content.place, f"`{path}` is not a file below the root", "write the path from the root")
        found[str(path)] = fields.text(content, f"the content of `{path}`")
    return found


def _example(fields: Fields, node: Node) -> Example:
    entry = fields.mapping(node, "an example", KEYS, ["action"])
    expect = {key: fields.choice(entry[key], key, choices) for key, choices in CHOICES.items() if key in entry}
    if entry and not expect:
        fields.refuse(node.place, "the example expects nothing", "add `verdict`, `outcome` or `mode`")
    if "rule" in entry:
        expect["rule"] = fields.text(entry["rule"], "`rule`")
    fields.choice(entry.get("instructed"), "instruction", ("allow", "never"))
    action = fields.text(entry.get("action"), "`action`").strip()
    return Example(
        fields.prose(entry.get("name"), "the name") or action,
        action,
        tuple(map(str, fields.texts(entry.get("flags"), "`flags`"))),
        _files(fields, entry.get("files")),
        _files(fields, entry["before"]) if "before" in entry else None,
        tuple(map(str, fields.texts(entry.get("facts"), "`facts`"))),
        expect,
        {key: "\n".join(fields.texts(entry[key], f"`{key}`")) for key in GIVEN if key in entry},
        node.place,
    )
