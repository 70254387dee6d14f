"""`packs update`: new copies of the shared packs, written only once the policy is known to load with them."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from repolaw.adoption.pack_sources import Fetched, fetch
from repolaw.model.comparisons import Comparison
from repolaw.model.errors import PolicyError, RepolawError, suggest
from repolaw.model.rules import PACKS, PROJECT
from repolaw.policy import pack_copies, quotes, sources
from repolaw.policy.fields import Fields
from repolaw.policy.pack_copies import PackUse
from repolaw.policy.project import merged_documents
from repolaw.queries.comparing import compare
from repolaw.queries.policies import PolicyFiles
from repolaw.queries.workspace import Workspace, load_workspace
from repolaw.repo.snapshots import Edited, Stored
from repolaw.store.cache import Cache
from repolaw.system.environment import Environment
from repolaw.system.files import write_whole

_NO_PACK_YET = {"project.yaml": b""}


class Copied(NamedTuple):
    name: str
    rev: str
    commit: str
    earlier_commit: str
    files: int
    is_changed: bool


class Update(NamedTuple):
    copied: list[Copied]
    removed: list[str]
    comparison: Comparison | None  # None if there is no earlier policy that loads


def update(root: str, environment: Environment, names: Sequence[str] = ()) -> Update:
    """Of the packs that are named, or of all."""
    before = sources.in_work_tree(root, environment)
    uses = _uses(before)
    chosen = _chosen(uses, names)
    present = {pack_copies.name_of(path) for path in before if path.startswith(PACKS)}
    removed = [name for name in sorted(present - uses.keys()) if pack_copies.record_path(name) in before]
    fetched = {use.name: fetch(use, root, environment) for use in chosen}

    after = _without(before, removed)
    for use in chosen:
        after = _with_copy(after, use, fetched[use.name])
    workspace = _load(root, environment, after)
    _require_quotations(workspace, [use.name for use in chosen])
    copied = [_summary(use, fetched[use.name], before, after) for use in chosen]
    earlier = next(_earlier_policies(workspace, before, chosen), None)
    comparison = earlier and compare(earlier, workspace)

    for name in (*removed, *(each.name for each in copied if each.is_changed)):
        _write(root, name, after)
    return Update(copied, removed, comparison)


def _uses(files: PolicyFiles) -> dict[str, PackUse]:
    fields = Fields()
    top = merged_documents(fields, fields.documents(PROJECT, files.get(PROJECT, b"")))
    uses = pack_copies.read_uses(fields, top.get("use"))
    if fields.problems:
        raise PolicyError(fields.problems)
    return {use.name: use for use in uses}


def _chosen(uses: dict[str, PackUse], names: Sequence[str]) -> list[PackUse]:
    for name in names:
        if name not in uses:
            raise RepolawError(f"{PROJECT} uses no shared pack `{name}`", suggest(name, uses))
    return [use for name, use in uses.items() if not names or name in names]


def _without(files: PolicyFiles, names: Sequence[str]) -> PolicyFiles:
    return {path: files[path] for path in files if not (path.startswith(PACKS) and pack_copies.name_of(path) in names)}


def _with_copy(files: PolicyFiles, use: PackUse, fetched: Fetched) -> PolicyFiles:
    copy = {f"{PACKS}{use.name}/{name}": content for name, content in fetched.files.items()}
    copy[pack_copies.record_path(use.name)] = pack_copies.render_record(use, fetched.commit, fetched.files)
    merged = _without(files, [use.name]) | copy
    return dict(sorted(merged.items()))


def _load(root: str, environment: Environment, files: PolicyFiles) -> Workspace:
    try:
        return load_workspace(root, environment, Cache(root, environment, enabled=False), files)
    except PolicyError as error:
        raise RepolawError(f"the policy would not load with these packs:\n{error}", "nothing was changed") from None


def _require_quotations(workspace: Workspace, names: list[str]) -> None:
    """A pack whose quotation does not stand would suspend the whole policy."""
    rules = [rule for rule in workspace.policy.rules if rule.pack in names]
    _, broken = quotes.verify(rules, Edited(workspace.work_tree(), dict(workspace.policy_files)))
    if broken:
        raise RepolawError(f"`{broken[0].rule}` would suspend the policy: {broken[0].reason}", "nothing was changed")


def _summary(use: PackUse, fetched: Fetched, before: PolicyFiles, after: PolicyFiles) -> Copied:
    old_record = pack_copies.read_record(Fields(), use.name, before)
    new_record = pack_copies.read_record(Fields(), use.name, after)
    is_intact = pack_copies.hash_of(pack_copies.copy_of(use.name, before)) == new_record["hash"]
    is_changed = old_record != new_record or not is_intact
    return Copied(use.name, use.rev, fetched.commit, old_record.get("commit", ""), len(fetched.files), is_changed)


def _earlier_policies(workspace: Workspace, before: PolicyFiles, chosen: list[PackUse]) -> Iterator[Workspace]:
    """Today's policy with the copies that it had. If those are damaged or no longer fit it, the last commit's."""
    with suppress(PolicyError):
        for use in chosen:
            copy = pack_copies.copy_of(use.name, before)
            record = pack_copies.read_record(Fields(), use.name, before)
            if not record or record.get("hash") == pack_copies.hash_of(copy):
                before = _with_copy(before, use, Fetched(copy or _NO_PACK_YET))
        yield workspace.under(before)
    git = workspace.work_tree().git
    with suppress(PolicyError):
        if git and (head := git.resolve("HEAD")):
            yield workspace.under(sources.read(Stored(git, head)))


def _write(root: str, name: str, files: PolicyFiles) -> None:
    """The new copy is made beside the old one and then takes its place. No link is followed."""
    packs = os.path.join(root, PACKS.rstrip("/"))
    if os.path.islink(packs):
        raise RepolawError(f"{PACKS} is a symbolic link, and repolaw writes nothing behind one", "make it a folder")
    os.makedirs(packs, exist_ok=True)
    home = os.path.join(packs, name)
    record = os.path.join(root, pack_copies.record_path(name))
    draft = tempfile.mkdtemp(prefix=".", suffix=".tmp", dir=packs)
    try:
        copy = pack_copies.copy_of(name, files)
        for path, content in copy.items():
            write_whole(os.path.join(draft, "new", path), content, durable=False)
        for number, path in enumerate(filter(os.path.lexists, (record, home))):
            os.rename(path, os.path.join(draft, f"old-{number}"))
        if copy:
            os.rename(os.path.join(draft, "new"), home)
            write_whole(record, files[pack_copies.record_path(name)])
    finally:
        shutil.rmtree(draft)
