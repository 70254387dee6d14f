"""`check --base`: the merge of HEAD into a base, judged by what the base says."""

import os
import re
from collections import Counter
from typing import Any

from repolaw.actions import files, history
from repolaw.evaluate.judging import Case, judge
from repolaw.facts.collectors.pull_request import is_approved
from repolaw.facts.scene import Scene
from repolaw.formats import pull_request
from repolaw.model.errors import RepolawError
from repolaw.model.rules import FOLDER, PROJECT
from repolaw.model.rulings import Note, Report
from repolaw.policy import quotes, sources
from repolaw.queries.workspace import Workspace, git_of
from repolaw.repo import merging
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Snapshot, Stored

File = str | os.PathLike[str] | None
_WORST_FIRST = ("forbidden", "undetermined", "permitted")


def root_at(start: str, base: str) -> str | None:
    """The nearest root at or above `start` that the base has. A change can neither delete it nor add a nearer one."""
    git = Git.at(folder := os.path.realpath(start))
    if git is None or not (commit := git.resolve_here_or_at_origin(base)):
        return None
    while not git.run("ls-tree", "--full-tree", commit, "--", os.path.relpath(f"{folder}/{FOLDER}", git.top)):
        if folder == git.top:
            return None
        folder = os.path.dirname(folder)
    return folder


class Gate:
    def __init__(self, repository: Workspace, base: str, request: File, actor: str | None, facts: list[str]) -> None:
        self.repository = repository
        self.base_name = base
        self.actor = actor
        self.facts = facts
        self.git = git_of(repository.scene("merge"))
        self.base, head, fork = _commits(self.git, base)
        self.pull_request = None if request is None else pull_request.read(os.fspath(request))
        values = self.pull_request.values if self.pull_request else {}
        claimed = values.get("tip")
        self.tip = merging.real_tip(self.git, head, self.base, claimed)
        if claimed and claimed != self.tip:
            values.pop("checks", None)  # they ran on another commit
        values["tip"] = self.tip  # an approval counts only for the commit that is judged
        self.branch = _branch_name(self.git, base, self.base, values.get("base"))
        self.merge = merging.trial(self.git, self.base, head, fork)
        self.at_base = Stored(self.git, self.base)

    def check(self, everything: bool) -> Report:
        """The base's policy judges, so that a change cannot loosen the rules that it is judged by."""
        if self.git.is_ancestor(self.tip, self.base):
            hint = "check out the branch to be merged; a `pull_request_target` workflow checks out the base"
            what = "of the pull request" if self.pull_request else "to merge"
            raise RepolawError(f"HEAD holds nothing {what}: all of it is in `{self.base_name}`", hint)
        new_files = sources.read(self.merge.change.after)
        merged = self.repository.under(new_files)
        base = self._base_policy(new_files)
        if base is None or base.policy_files == new_files:
            return judge(self._case(merged, merged)).report(everything)
        changed = {path for path, _ in base.policy_files.items() ^ new_files.items()}
        if new_files and self._is_approved(base, changed):
            return judge(self._case(merged, merged, earlier=base)).report(everything)
        report = judge(self._case(base, merged)).report(everything)
        if new_files:
            return _joined(report, self._as_it_will_stand(merged, base))
        deleted = Note("this change deletes the policy, so nothing will be checked by it afterwards", FOLDER)
        return report._replace(coverage=report.coverage._replace(left_out=(deleted, *report.coverage.left_out)))

    def by_own_policy(self) -> Case:
        """For `why merge`, which asks what the work tree's policy says."""
        return self._case(self.repository, self.repository, documents=self.repository.scene("why").snapshot)

    def _base_policy(self, new_files: dict[str, bytes]) -> Workspace | None:
        """None if the merged policy is the first, or is an approved repair of one that does not load."""
        try:
            old_files = sources.read(self.at_base)
            base = self.repository.under(old_files) if old_files else None
        except RepolawError as error:
            changed = {path for path in self.merge.change.paths if f"{path}/".startswith(f"{FOLDER}/")}
            if new_files and self._is_approved(self.repository.under({PROJECT: b""}), changed):
                return None
            hint = f"mend it, and have a login that CODEOWNERS names for {FOLDER}/ approve"
            raise RepolawError(f"the policy of `{self.base_name}` does not load:\n{error}", hint) from None
        if base is None and not new_files:
            raise RepolawError(f"neither HEAD nor `{self.base_name}` holds a policy", f"commit {FOLDER}/ first")
        return base

    def _is_approved(self, policy: Workspace, paths: set[str]) -> bool:
        """A policy that git could not merge would lack what the base has added."""
        if any(path.startswith(FOLDER) for path in self.merge.unmerged):
            return False
        scene = self._scene(policy)
        return bool(paths) and all(is_approved(scene, path) for path in paths)

    def _scene(self, policy: Workspace) -> Scene:
        change = self.merge.change
        scene = policy.scene("merge", change.after, self.actor, self.facts)
        return scene._replace(pull_request=self.pull_request, change=change, owned=scene.view.on(self.at_base))

    def _case(
        self, policy: Workspace, cited: Workspace, earlier: Workspace | None = None, documents: Snapshot | None = None
    ) -> Case:
        """The quotations are those of the policy that will stand, so the change that breaks one fails."""
        scene = self._scene(policy)
        action = history.merge(scene, self.git, self.branch, self.base, self.tip, every_file=earlier is not None)
        assert isinstance(action.scene, Scene)
        quoted, broken = quotes.verify(cited.policy.rules, documents or self.merge.change.after)
        case = Case(policy.program, [action], action.scene, (), broken, quoted, left_out=self._left_out())
        return case._replace(earlier=earlier.program) if earlier else case

    def _left_out(self) -> tuple[Note, ...]:
        if not self.merge.why_not:
            return ()
        instead = "each file that the branch changed was judged as the branch has it, among the base's other files"
        return (Note(f"git could not merge HEAD into {self.branch}, as {self.merge.why_not}; {instead}"),)

    def _as_it_will_stand(self, merged: Workspace, base: Workspace) -> Report:
        """A policy that nobody approved still judges the base from now on, so it must not turn the base red."""
        scene = self._scene(merged)
        actions = [files.REPO, *files.keeps(scene.view, scene.snapshot.files)]
        quoted, _ = quotes.verify(merged.policy.rules, scene.snapshot)
        return judge(Case(merged.program, actions, scene, quoted=quoted, earlier=base.program)).report()


def _joined(report: Report, later: Report) -> Report:
    """One report, with those rulings of the later policy that say something new."""
    said = {(ruling.action, bearing.rule, bearing.outcome) for ruling, bearing in report.bearings()}
    new = []
    for top in later.rulings:
        failing = [part for part in top.walk() if part.own != "permitted"]
        against = [(part, each) for part in failing for each in part.circle if each.verb != "permit"]
        if any((part.action, each.rule, each.outcome) not in said for part, each in against):
            new.append(top)
    counts = Counter(report.counts)
    counts.update(ruling.verdict for ruling in new)
    verdict = min([report.verdict, *(ruling.verdict for ruling in new)], key=_WORST_FIRST.index)
    coverage = report.coverage._replace(faults=later.coverage.faults)
    for field in ("undecided", "unread", "unresolved", "left_out"):
        notes: Any = tuple(dict.fromkeys((*getattr(coverage, field), *getattr(later.coverage, field))))
        coverage = coverage._replace(**{field: notes})
    return report._replace(verdict=verdict, counts=dict(counts), rulings=(*report.rulings, *new), coverage=coverage)


def _commits(git: Git, base: str) -> tuple[str, str, str]:
    """The commits of the base and of HEAD, and the one where they parted."""
    if git.is_shallow:
        hint = "run `git fetch --unshallow`; in GitHub Actions set `fetch-depth: 0`, in GitLab `GIT_DEPTH: 0`"
        raise RepolawError("this is a shallow clone, so what the change holds cannot be told", hint)
    if not (commit := git.resolve_here_or_at_origin(base)):
        hint = f"run `git fetch origin {base.removeprefix('origin/')}`; in GitHub Actions set `fetch-depth: 0`"
        raise RepolawError(f"the base `{base}` is not a commit here", hint)
    if not (head := git.resolve("HEAD")) or not (fork := git.line("merge-base", commit, head)):
        raise RepolawError(f"HEAD and `{base}` have no commit in common", "name the branch that this work started from")
    return commit, head, fork


def _branch_name(git: Git, base: str, commit: str, claimed: str | None) -> str:
    full = git.line("rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", base)
    if not full and not claimed and git.resolve(base):
        full = git.line(
            "for-each-ref", "--count=1", "--format=%(refname)", f"--points-at={commit}", "refs/heads", "refs/remotes"
        )
    return re.sub(r"^refs/(heads|tags|remotes/[^/]+)/", "", full) or claimed or base
