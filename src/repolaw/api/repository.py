"""What `repolaw.load` returns."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence

from repolaw.actions import files
from repolaw.api import policies, questions
from repolaw.api.judging import Case, Solved, judge
from repolaw.extract.scanning import Scans
from repolaw.extract.scene import Scene, View
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import VERBS
from repolaw.model.rulings import VERDICTS, Consultation, Coverage, LibraryEntry, Proof, Report, Ruling
from repolaw.policy import quotes, sources, supposed
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Snapshot, WorkTree, find_root
from repolaw.solve.program import Program
from repolaw.store import instructions
from repolaw.store.cache import Cache

AGENTS = ("agent", "claude", "codex", "gemini", "cursor", "copilot")


class Repository:
    """A root and its policy. The policy is read once; every question reads the files afresh."""

    def __init__(self, root: str, cache: Cache, policy_files: dict[str, bytes] | None = None) -> None:
        self.root = root
        self.cache = cache
        self.policy_files = sources.read(WorkTree(root, None)) if policy_files is None else policy_files
        self.program = policies.cached(self.policy_files, cache)
        self.policy = self.program.policy
        self.scans = Scans(cache)

    @classmethod
    def open(cls, start: str | os.PathLike[str] = ".", *, cache: bool = True) -> Repository:
        if not os.path.exists(start):
            raise RepolawError(f"{start} does not exist")
        root = find_root(os.fspath(start))
        return cls(root, Cache(root, cache))

    @property
    def prefix(self) -> str:
        """From git's top level to the root."""
        return git.prefix if (git := Git.at(self.root)) else ""

    def under(self, policy_files: dict[str, bytes]) -> Repository:
        """The same repository under another version of its policy."""
        if policy_files == self.policy_files:
            return self
        other = Repository(self.root, Cache(self.root, enabled=False), policy_files)
        other.scans = self.scans
        return other

    def whole(self) -> Program:
        return self.program if any(rule.steps for rule in self.policy.rules) else policies.whole(self.policy_files)

    def scene(
        self, stage: str, snapshot: Snapshot | None = None, actor: str | None = None, facts: Iterable[str] = ()
    ) -> Scene:
        view = View(snapshot or WorkTree(self.root, Git.at(self.root)), self.policy, self.scans)
        given = tuple(supposed.parse(text, self.policy.facts) for text in facts)
        spoken = {kind for rule in self.policy.rules if rule.strength != "default" for kind in rule.kinds}
        spoken |= {each.kind for each in instructions.in_force(self.root)} if stage != "merge" else set()
        actor = actor and actor.removeprefix("@")
        return Scene(view, stage, actor, actor in AGENTS, supposed=given, spoken=frozenset(spoken))

    def case(self, actions: Sequence[Action], scene: Scene, documents: Snapshot | None = None) -> Case:
        quoted, broken = quotes.verify(self.policy.rules, documents or scene.snapshot)
        return Case(self.program, actions, scene, instructions.in_force(self.root), broken, quoted)

    def survey(self, scene: Scene, paths: Sequence[str] = (), action: str = "keep", sparing: bool = False) -> Case:
        """The question that `check` asks."""
        if action not in (kinds := ("keep", "write", "delete", "read")):
            raise RepolawError(f"`check --action` cannot take `{action}`", suggest(action, kinds))
        listed = list(scene.snapshot.files)
        if paths:
            below = tuple("" if path == "." else path + "/" for path in paths)
            listed = [path for path in listed if (path + "/").startswith(below)]
        if action == "keep":
            keeps = files.keeps(scene.view, listed, sparing=sparing and "import" not in scene.spoken)
            return self.case([*[files.REPO] * (not paths or "." in paths), *keeps], scene)
        if action != "write":
            return self.case([Action(action, path, ("direct",)) for path in listed], scene)
        scene.view.graph.read(listed)
        return self.case([files.write(scene, path, ("direct",)) for path in listed], scene)

    def check(
        self,
        paths: Sequence[str] = (),
        *,
        action: str = "keep",
        all: bool = False,
        staged: bool = False,
        message: str | None = None,
        push: str | None = None,
        remote: str = "origin",
        base: str | None = None,
        pr: str | os.PathLike[str] | None = None,
        actor: str | None = None,
        facts: Iterable[str] = (),
        folder: str = "",
    ) -> Report:
        """`repo`, and `keep` for every file; or `action` for the files at or below `paths`.

        Or one change: the `staged` commit, a `push` as git describes it to `pre-push`, or the merge into `base`.
        """
        chosen = {"--staged": staged, "--push": push is not None, "--base": base is not None}
        if (
            len(
                given := [
                    name for name, on in (chosen | {"a path or --action": paths or action != "keep"}).items() if on
                ]
            )
            > 1
        ):
            raise RepolawError(f"{given[0]} does not go with {given[1]}", "run them one after the other")
        if (message is not None and not staged) or (pr is not None and base is None):
            raise RepolawError("--message goes with --staged, and --pr with --base")
        scene = self.scene("check", actor=actor, facts=facts if base is None else ())
        if any(chosen.values()):
            from repolaw.api import stages

            if base is not None:
                return judge(stages.merged(self, base, pr, actor, list(facts))).report(all)
            case = stages.staged(self, scene, message) if push is None else stages.pushed(self, scene, remote, push)
            return judge(case).report(all)
        wanted = [
            questions.located(scene, str(path), folder) for path in ([paths] if isinstance(paths, str) else paths)
        ]
        case = self.survey(scene, wanted, action, sparing=not all)
        unknown = [ruling for path in wanted if (ruling := _outside(case, Action(action, path)))]
        solved = judge(case)
        report = solved.report(all)
        if unknown:
            counts = report.counts | {"unknown": len(unknown)}
            return report._replace(verdict="unknown", counts=counts, rulings=(*unknown, *report.rulings))
        if not wanted and action == "keep":
            from repolaw.api import unused

            report = report._replace(coverage=report.coverage._replace(unused=unused.notes(solved)))
        return report

    def why(
        self,
        kind: str,
        target: str = "",
        *,
        file: str = "",
        content: str | bytes | None = None,
        message: str | None = None,
        pr: str | os.PathLike[str] | None = None,
        flags: Iterable[str] = (),
        actor: str | None = None,
        facts: Iterable[str] = (),
        tree: bool = False,
        rule: str | None = None,
        vector: Mapping[str, object] | None = None,
        lang: str | None = None,
        folder: str = "",
    ) -> Report:
        """One ruling in full. `file` is an import's importer, and `content` is what would be written."""
        from repolaw.api import stages

        scene = self.scene("why", actor=actor, facts=(facts := list(facts)))
        data = content.encode() if isinstance(content, str) else content
        if (message is not None and kind != "commit") or (pr is not None and kind != "merge"):
            raise RepolawError("--message goes with `commit`, and --pr with `merge`")
        try:
            action = questions.action_of(scene, questions.Question(kind, target, file, data, tuple(flags), folder))
            case = stages.asked(self, scene, action, message, pr, facts)
        except questions.UnknownError as error:
            counts = {verdict: int(verdict == "unknown") for verdict in VERDICTS}
            return Report("unknown", counts, (Ruling(error.action, "unknown", "unknown", help=error.help),), Coverage())
        if lang not in (None, "en", "zh"):
            raise RepolawError(f"there is no wording in `{lang}`", "choose from en, zh")
        case = case._replace(families=("warn", "lower"), vector=dict(vector or {}), language=lang)
        if tree or rule:
            case = case._replace(program=self.whole(), traced=bool(rule))
        solved = judge(case)
        report = solved.report(everything=True)
        if report.verdict != "permitted":
            from repolaw.api import gaps, ways_out

            gaps.record(self.root, report)
            report = report._replace(ways_out=ways_out.of(case, report))
        return report._replace(proof=_proof(solved, report, tree, rule)) if tree or rule else report

    def find_rules(
        self, text: str = "", *, type: str | None = None, domain: str | None = None, agent: str | None = None
    ) -> list[LibraryEntry]:
        """The active library entries that match, the strongest first. What is not given does not narrow them."""
        from repolaw.api import library

        return library.find(self.program, self.scene("why"), library.Lookup(text, type, domain, agent))

    def consult(
        self,
        text: str,
        *,
        type: str | None = None,
        domain: str | None = None,
        agent: str | None = None,
        audience: str | None = None,
        yes: Iterable[str] = (),
        no: Iterable[str] = (),
        deliver: bool = False,
        facts: Iterable[str] = (),
    ) -> Consultation:
        """What the team's experts would do. The lookup goes to the log."""
        from repolaw.api import library

        lookup = library.Lookup(text, type, domain, agent, audience, yes, no)
        found = library.consult(self.program, self.scene("why", facts=facts), lookup)
        return library.record(self.root, lookup, found, deliver)

    def compiled(self, action: str = "keep") -> str:
        """The program behind `check`, for plain clingo."""
        rules = [rule for rule in self.policy.rules if rule.verb in VERBS]
        solved = Solved(self.survey(self.scene("check"), action=action), {}, rules, ["plain.lp"])
        return solved.run.standalone(solved.text)


def _outside(case: Case, action: Action) -> Ruling | None:
    """A path that was typed, and would be checked for nothing."""
    try:
        questions.existing(case.scene, action, action.target)
    except questions.UnknownError as error:
        return Ruling(action, "unknown", "unknown", help=error.help)
    below = "" if action.target == "." else action.target + "/"
    if any((path + "/").startswith(below) for path in case.scene.snapshot.files):
        return None
    return Ruling(action, "unknown", "unknown", help=f"{action.target} is outside the root, empty or ignored by git")


def _proof(solved: Solved, report: Report, tree: bool, id: str | None) -> tuple[Proof, ...]:
    from repolaw.solve import proof

    found = [proof.Teller(solved.run, solved.rules).ruling(report.rulings[0])] if tree else []
    if id:
        rules = {rule.id: rule for rule in solved.case.program.policy.rules}
        if id not in rules:
            raise RepolawError(f"there is no rule `{id}`", suggest(id, rules, "see `repolaw rules list`"))
        found.append(proof.why_not(solved.run, solved.reading.atoms.get("reached", ()), rules[id]))
    return tuple(found)
