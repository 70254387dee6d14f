"""Where a rule comes from: its `source`, its rationale and its dates."""

import posixpath
from typing import Any

from repolaw.formats import nodes
from repolaw.model import team_paths
from repolaw.model.rules import Source
from repolaw.policy import (
    keys,
)
from repolaw.policy.fields import Fields, Mapping


def details(fields: Fields, entry: Mapping) -> dict[str, Any]:
    found = {
        "rationale": fields.prose(entry.get("rationale"), "the rationale"),
        "declared_by": fields.text(entry.get("declared_by"), "`declared_by`"),
        "declared_date": fields.date(entry.get("declared_date"), "`declared_date`"),
        "last_reviewed": fields.date(entry.get("last_reviewed"), "`last_reviewed`"),
    }
    return {key: value for key, value in found.items() if value}


def sources(fields: Fields, node: nodes.Node | None) -> dict[str, Any]:
    """As the fields of a rule."""
    if node is None:
        return {}
    first, *others = fields.items(node) or [node]
    return {"source": _source(fields, first), "more_sources": tuple(_source(fields, each) for each in others)}


def _source(fields: Fields, node: nodes.Node) -> Source:
    found = source_in(fields, fields.mapping(node, keys.SOURCE))
    if isinstance(node, nodes.Pairs) and not found.file and not found.url:
        fields.refuse(node.place, "`source` has no `file` and no `url`", "say where the rule is written down")
    return found


def source_in(fields: Fields, entry: Mapping) -> Source:
    file = fields.text(entry.get("file"), "`file`")
    url = fields.text(entry.get("url"), "`url`")
    if file:
        file = posixpath.normpath(file.replace("\\", "/"))
    if file.startswith("../") and fields.origin.pack:
        fields.refuse(entry["file"].place, f"`{file}` lies outside the pack", "move it into the pack, or give a `url`")
    elif file and not file.startswith("~"):
        file = team_paths.from_root(fields.origin.documents, file)
    if file.startswith(("/", "../", "~")):
        hint = "write the path from the root, or a `url`"
        fields.refuse(entry["file"].place, f"`{file}` lies outside the root", hint)
    quote = fields.prose(entry.get("quote"), "the quote")
    if "quote" in entry and not quote:
        fields.refuse(entry["quote"].place, "the quote is empty", "quote a sentence, or remove the key")
    return Source(file, quote, url)
