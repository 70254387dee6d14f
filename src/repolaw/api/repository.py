"""What `repolaw.load` returns."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence

from repolaw.evaluate.judging import Case, Solved, judge
from repolaw.model.actions import Action
from repolaw.model.errors import RepolawError, suggest
from repolaw.model.rules import VERBS
from repolaw.model.rulings import VERDICTS, Consultation, Coverage, LibraryEntry, Proof, Report, Ruling
from repolaw.queries import questions
from repolaw.queries.workspace import Workspace
from repolaw.repo.snapshots import find_root
from repolaw.store.cache import Cache


class Repository(Workspace):
    """The Python API."""

    start: str | None = None  # where the search for the root began

    @classmethod
    def open(cls, start: str | os.PathLike[str] = ".", *, cache: bool = True) -> Repository:
        if not os.path.exists(start):
            raise RepolawError(f"{start} does not exist")
        root = find_root(os.fspath(start))
        repository = cls(root, Cache(root, cache))
        repository.start = os.path.abspath(start)
        return repository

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
        given = [name for name, on in chosen.items() if on] + ["a path or --action"] * bool(paths or action != "keep")
        if len(given) > 1:
            raise RepolawError(f"{given[0]} does not go with {given[1]}", "run them one after the other")
        if (message is not None and not staged) or (pr is not None and base is None):
            raise RepolawError("--message goes with --staged, and --pr with --base")
        if base is not None:
            from repolaw.queries.gate import Gate

            return Gate(self.at_base(base), base, pr, actor, list(facts)).check(all)
        scene = self.scene("check", actor=actor, facts=facts)
        if any(chosen.values()):
            from repolaw.queries import stages

            case = stages.staged(self, scene, message) if push is None else stages.pushed(self, scene, remote, push)
            return judge(case).report(all)
        wanted = [
            questions.located(scene, str(path), folder) for path in ([paths] if isinstance(paths, str) else paths)
        ]
        case = self.survey(scene, wanted, action, sparing=not all)
        if set(wanted) <= {"."}:
            self.require_files(scene, action)
        unknown = [ruling for path in wanted if (ruling := _outside(case, Action(action, path)))]
        solved = judge(case)
        report = solved.report(all)
        if unknown:
            counts = report.counts | {"unknown": len(unknown)}
            return report._replace(verdict="unknown", counts=counts, rulings=(*unknown, *report.rulings))
        if not wanted and action == "keep":
            from repolaw.evaluate import unused

            report = report._replace(coverage=report.coverage._replace(unused=unused.notes(solved)))
        return report

    def at_base(self, base: str) -> Repository:
        """This repository, under the root that the base has."""
        from repolaw.queries import gate

        root = gate.root_at(self.start or self.root, base)
        if root is None or root == self.root:
            return self
        return Repository(root, Cache(root, self.cache.enabled), {})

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
        from repolaw.queries import stages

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
            from repolaw.authoring import gaps
            from repolaw.evaluate import ways_out

            gaps.record(self.root, report)
            report = report._replace(ways_out=ways_out.of(case, report))
        return report._replace(proof=_proof(solved, report, tree, rule)) if tree or rule else report

    def find_rules(
        self, text: str = "", *, type: str | None = None, domain: str | None = None, agent: str | None = None
    ) -> list[LibraryEntry]:
        """The active library entries that match, the strongest first. What is not given does not narrow them."""
        from repolaw.queries import library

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
        from repolaw.queries import library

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


def open_at_base(start: str, base: str, cache: bool) -> Repository | None:
    """The root that the base has, if it has one. Its policy is read later, from git."""
    from repolaw.queries import gate

    root = gate.root_at(start, base)
    return Repository(root, Cache(root, cache), {}) if root else None
