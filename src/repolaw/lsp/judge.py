"""What a worker does for one root. It keeps the last policy that loaded, and what it has learnt of the files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import NamedTuple

from repolaw.evaluate import evaluation
from repolaw.evaluate.judging import judge
from repolaw.facts.memory import Memory
from repolaw.lsp import policy_remarks
from repolaw.lsp.findings import Findings
from repolaw.lsp.remarks import Remark
from repolaw.lsp.vocabulary import Vocabulary, vocabulary_of
from repolaw.model.errors import PolicyError, Problem, UndecidedError
from repolaw.model.rules import FOLDER, PROJECT
from repolaw.model.targets import ancestors
from repolaw.policy import sources
from repolaw.queries import editing
from repolaw.queries.policies import PolicyFiles, compile_whole
from repolaw.queries.workspace import Workspace
from repolaw.repo.git import Git
from repolaw.repo.snapshots import Content
from repolaw.repo.work_tree import WorkTree
from repolaw.store import instructions
from repolaw.store.cache import Cache
from repolaw.store.folders import state_folder
from repolaw.system.environment import Environment

Texts = Mapping[str, str]  # every open file of the root, by its path


class Checked(NamedTuple):
    remarks: list[Remark]
    load_errors: list[Remark]  # in the policy's files, open or not
    watched: list[str]  # the files and folders whose change on the disk may change any answer


class Judge:
    def __init__(self, root: str) -> None:
        self.root = root
        self.memory = Memory(Cache(root, Environment.of_this_process(root), enabled=True))
        self._loaded: Workspace | None = None
        self._files: PolicyFiles | None = None  # the version that was last tried
        self._problems: list[Problem] = []
        self._texts: Texts = {}  # as they were at the last check

    def check(self, texts: Texts, paths: Sequence[str]) -> Checked:
        self._forget_drafts(texts)
        remarks = []
        with self._workspace(texts) as workspace:
            if workspace:
                request = editing.request_for(workspace, texts, paths)
                report = judge(request)
                remarks += Findings(report, request.context.view, {path: texts[path] for path in paths}).remarks()
        remarks += self._notices(texts, paths)
        text_of = partial(self._text, texts)
        errors = [policy_remarks.of_problem(problem, text_of) for problem in self._problems]
        return Checked(remarks, errors, sorted(self._watched()))

    def _notices(self, texts: Texts, paths: Sequence[str]) -> Iterator[Remark]:
        """That the policy does not load, in each file that it should have judged."""
        if not self._problems:
            return
        has_loaded = self._loaded is not None
        for path in paths:
            if not sources.is_in_a_policy(path):
                yield policy_remarks.notice(path, texts[path], self._problems[0], has_earlier_version=has_loaded)

    def lint(self, texts: Texts) -> list[Remark]:
        from repolaw.authoring import lint

        with self._workspace(texts) as workspace:
            if workspace is None or self._problems:
                return []
            faults = lint.find_faults(workspace)
        return [policy_remarks.of_fault(fault, partial(self._text, texts)) for fault in faults]

    def vocabulary(self) -> Vocabulary:
        """A condition that is half typed does not load, so this is mostly that of an earlier version."""
        if self._loaded is None:
            return vocabulary_of(compile_whole({PROJECT: b""}).policy, {})
        return vocabulary_of(self._loaded.policy, self._loaded.policy_files)

    def rest(self) -> None:
        """After an answer has gone out: save what was learnt, and get ready for the next question."""
        self.memory.save()
        self.memory.cache.hold("resolved")
        if self._loaded:
            evaluation.prepare(self._loaded.program)

    def _forget_drafts(self, texts: Texts) -> None:
        """Or each keystroke would leave a scan behind, in this process and in the cache."""
        for path, earlier in self._texts.items():
            if texts.get(path, earlier) != earlier:
                self.memory.scans.forget(path, earlier.encode(errors="replace"))
        self._texts = texts

    @contextmanager
    def _workspace(self, texts: Texts) -> Iterator[Workspace | None]:
        """Under the policy as the editor has it, or else under its last version that loaded, if there is one."""
        with Environment.of_this_process(self.root) as environment:
            try:
                self._load(texts, environment)
            except PolicyError as error:
                self._problems = error.problems
            yield self._loaded and self._loaded._replace(environment=environment)

    def _load(self, texts: Texts, environment: Environment) -> None:
        of_the_policy = {path: text for path, text in texts.items() if sources.is_in_a_policy(path)}
        unsaved = editing.unsaved(self._disk(), of_the_policy)
        if unsaved and self._loaded is None:
            with suppress(PolicyError):
                self._take(environment, {})
        self._take(environment, unsaved)

    def _take(self, environment: Environment, unsaved: dict[str, Content]) -> None:
        tried, self._files = self._files, None
        self._files = sources.in_work_tree(self.root, environment, unsaved)
        if self._files != tried:
            self._loaded = Workspace(self.root, environment, self._files, compile_whole(self._files), self.memory)
            self._problems = []

    def _disk(self) -> WorkTree:
        return WorkTree(self.root, None)

    def _text(self, texts: Texts, path: str) -> str | None:
        if path in texts:
            return texts[path]
        with suppress(UndecidedError):
            return self._disk().text(path)
        return None

    def _watched(self) -> set[str]:
        """A folder changes when a file comes or goes."""
        paths = {*(self._files or ()), *(problem.place.file for problem in self._problems)}
        paths.update([folder for path in paths for folder in ancestors(path) if sources.is_in_a_policy(folder)])
        paths.update(folder for folder, _, _ in os.walk(os.path.join(self.root, FOLDER)))
        if self._loaded:
            paths.update(source.file for rule in self._loaded.policy.rules for source in rule.quotations)
        return {os.path.join(self.root, path) for path in (*paths, *self._watched_elsewhere)}

    @cached_property
    def _watched_elsewhere(self) -> list[str]:
        """The instructions, and git's log of HEAD, which grows with each commit and each switch of branch."""
        with Environment.of_this_process(self.root) as environment:
            paths = [instructions.folder(state_folder(self.root, environment))]
            if git := Git.at(self.root, environment):
                paths.append(git.path("logs/HEAD"))
        return paths
