"""A command line as an action: `shell`, with a `run` for each simple command and its effects below that."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from repolaw.actions import history
from repolaw.actions.effects import Committing, Effect, Pushing
from repolaw.actions.proposals import ON_PATHS, Proposal
from repolaw.actions.shell.calls import HOLE, Call
from repolaw.actions.shell.line import Line
from repolaw.facts.scene import Scene
from repolaw.model.actions import UNKNOWN, Action
from repolaw.model.errors import UndecidedError
from repolaw.model.values import decode
from repolaw.repo.changes import Change
from repolaw.repo.git import Commit, Git, find_top
from repolaw.repo.snapshots import Content, Edited, relative
from repolaw.store.journal import Entry


def shell(scene: Scene, line: Line) -> Action:
    scene = scene._replace(line=line.text)
    builder, runs = _Builder(scene), []
    done: list[tuple[int | None, Entry]] = []
    for index, call in enumerate(line.calls):
        own = scene._replace(words=tuple(None if HOLE in word else word for word in call.words), branch=call.branch)
        if scene.journal is not None and done:
            own = own._replace(journal=[*scene.journal, *(e for at, e in done if at is None or at in call.earlier)])
        parts = tuple(builder.effects(own, call))
        words = [word if re.fullmatch(r"[^\s'\"]+", word) else repr(word) for word in call.spelt]
        runs.append(
            Action("run", " ".join(words) or "(redirection)", tuple(sorted(call.flags)), parts=parts, scene=own)
        )
        on_files = (each for part in parts if part.kind in ("write", "delete") for each in part.walk())
        edited = (each.target for each in on_files if each.kind in ("write", "delete"))
        done += [*((None, Entry("edited", [path])) for path in edited), (index, Entry("ran", call.spelt))]
    return Action("shell", line.text, parts=tuple(runs), scene=scene)


class _Builder:
    def __init__(self, scene: Scene) -> None:
        self.proposal = Proposal(scene)
        self.root = scene.snapshot.root
        self.staging: list[Effect] = []

    def effects(self, scene: Scene, call: Call) -> Iterator[Action]:
        on_paths = [effect for effect in call.effects if effect.kind in ON_PATHS and "stash" not in effect.flags]
        yield from self.proposal.actions(scene, on_paths)
        git = scene.snapshot.git
        is_ours = not git or not call.folder or find_top(os.path.realpath(call.folder)) == git.top
        for effect in [effect for effect in call.effects if effect not in on_paths]:
            if effect.kind == "stage":
                self.staging.append(effect)
            elif effect.kind == "add-dependency":
                yield from self.proposal.dependency(effect)
            elif effect.kind == "create-ref":
                yield from history.created_ref(
                    scene, effect.target, str(effect.detail).replace(HOLE, "?"), effect.flags
                )
            elif isinstance(effect.detail, Committing):
                yield from [self.commit(scene, git, effect.flags, effect.detail)] if is_ours else []
            elif isinstance(effect.detail, Pushing) and git and is_ours and effect.target != UNKNOWN:
                remote, ref, source = effect.detail
                source = source if source and HOLE not in source else None
                old = git.resolve(f"refs/remotes/{effect.target}")
                yield history.push(scene, git, remote, ref, source, old, effect.flags)
            else:
                yield Action(effect.kind, effect.target, effect.flags)

    def commit(self, scene: Scene, git: Git | None, flags: tuple[str, ...], how: Committing) -> Action:
        """The commit that the index would make, after the `git add` before it in the line."""
        message = how.message
        if how.message_file:
            with suppress(UndecidedError):
                message = None if (data := self.proposal.read(how.message_file)) is None else decode(data)
        commit = git.next_commit(None) if git else Commit("staged", (), "Author", "author@example.com", None)
        if message is not None:
            trailers = [*how.trailers, *[f"Signed-off-by: {commit.name} <{commit.email}>"] * how.signs_off]
            joint = "\n" if re.search(r"\n\n([\w-]+: .*\n?)+\Z", message.rstrip()) else "\n\n"
            commit = commit._replace(message=joint.join(filter(None, [message.rstrip(), "\n".join(trailers)])))
        if not git:
            return Action("commit", "staged", flags, scene=scene._replace(commits=(commit,)))
        change = Change.between(git, next(iter(commit.parents), None), None)
        staging = [Effect("stage", path) for path in how.paths] or [
            *self.staging,
            *[Effect("stage", self.root, ("tracked",))] * how.all,
        ]
        if staging:
            base, already = (change.before, []) if how.paths else (change.after, change.paths)
            added = self.staged(git, staging, change)
            renamed, change = change.renamed, Change.of(change.before, Edited(base, added), {*already, *added})
            change.renamed.update(
                {new: old for new, old in (renamed | self.proposal.origins).items() if new in change.written}
            )
        return history.commit_of(scene, commit, change, flags)

    def staged(self, git: Git, staging: list[Effect], change: Change) -> dict[str, Content]:
        now, status = self.proposal.now, git.status()
        status |= {path: status.get(path, " M" if change.after.is_file(path) else "??") for path in self.proposal.edits}
        added: dict[str, Content] = {}
        for effect in staging:
            wanted = "." if effect.target == UNKNOWN else relative(self.root, os.path.realpath(effect.target))
            wanted = "." if (self.root + "/").startswith(wanted + "/") else wanted
            skipped = ("??", "!!") if "tracked" in effect.flags else () if "forced" in effect.flags else ("!!",)
            for path in change.after.files if "gone" in effect.flags else status:
                chosen = wanted == "." or (path + "/").startswith(wanted + "/") or fnmatchcase(path, wanted)
                if chosen and status.get(path) not in skipped and not path.startswith("/") and not path.endswith("/"):
                    added[path] = now if now.exists(path) and "gone" not in effect.flags else None
        return added
