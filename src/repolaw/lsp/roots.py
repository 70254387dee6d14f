"""The open files of one root: which to judge when, and what was last said of each."""

import asyncio
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from repolaw.lsp import spans
from repolaw.lsp.judge import Judge
from repolaw.lsp.remarks import Remark
from repolaw.lsp.vocabulary import Vocabulary
from repolaw.lsp.worker import Worker
from repolaw.model.errors import RepolawError
from repolaw.model.rules import FOLDER
from repolaw.policy.sources import is_in_a_policy
from repolaw.system.files import Stamp, stamp_of

_SECONDS_TO_SETTLE = 0.4  # of no typing, before the other open files are judged and the policy is linted


class Root:
    """The file that is typed in is judged at once. What is typed meanwhile waits, and is judged in one go."""

    def __init__(self, folder: str, publish: Callable[["Root", str], None]) -> None:
        self.folder = folder
        self.texts: dict[str, str] = {}
        self._publish = publish
        self._checker = Worker(folder)
        self._linter = Worker(folder)  # a lint reads the whole repository, and must not hold up the typing
        self._findings: dict[str, list[Remark]] = {}
        self._load_errors: list[Remark] = []
        self._faults: list[Remark] = []
        self._stamps = _stamps(map(str, Path(folder, FOLDER).rglob("*")))  # until a check says what to watch
        self._to_check: set[str] = set()
        self._is_lint_due = False
        self._settling: asyncio.TimerHandle | None = None
        self._checking: asyncio.Task[None] | None = None
        self._linting: asyncio.Task[None] | None = None

    def remarks(self, path: str) -> list[Remark]:
        of_the_policy = [remark for remark in (*self._load_errors, *self._faults) if remark.path == path]
        return [*of_the_policy, *self._findings.get(path, ())]

    def has(self, path: str) -> bool:
        return path in self.texts or os.path.exists(os.path.join(self.folder, path))

    async def vocabulary(self) -> Vocabulary:
        return await asyncio.shield(self._checker.ask(Judge.vocabulary))

    def edit(self, path: str, text: str) -> None:
        self.texts[path] = text
        self._faults = [fault for fault in self._faults if fault.path != path]  # their lines may have moved
        self._check([path])
        self._settle_later(skipped=path)

    def close(self, path: str) -> None:
        del self.texts[path]
        self._findings.pop(path, None)
        self._faults = [fault for fault in self._faults if fault.path != path]
        self._publish(self, path)
        self._settle_later()

    def refresh(self) -> None:
        self._check(self.texts)
        self._lint()

    def follow_the_disk(self) -> None:
        stamps = _stamps(self._stamps)
        if stamps != self._stamps:
            self._stamps = stamps
            self.refresh()

    def stop(self) -> None:
        for pending in (self._settling, self._checking, self._linting):
            if pending:
                pending.cancel()
        self._checker.stop()
        self._linter.stop()

    def withdraw(self) -> None:
        """Stop, and take back what was said of files that are not open."""
        self.stop()
        self._take_load_errors([])

    def _settle_later(self, skipped: str = "") -> None:
        def settle() -> None:
            self._check(self.texts.keys() - {skipped})
            self._lint()

        if self._settling:
            self._settling.cancel()
        self._settling = asyncio.get_running_loop().call_later(_SECONDS_TO_SETTLE, settle)

    def _check(self, paths: Iterable[str]) -> None:
        self._to_check.update(paths)
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._keep_checking())

    async def _keep_checking(self) -> None:
        while paths := sorted(self._to_check & self.texts.keys()):
            self._to_check.clear()
            texts = dict(self.texts)
            remarks = await self._checked(texts, paths)
            for path in paths:
                if self.texts.get(path) == texts[path]:  # or it is closed, or waits to be judged again
                    self._findings[path] = [remark for remark in remarks if remark.path == path]
                    self._publish(self, path)

    async def _checked(self, texts: dict[str, str], paths: list[str]) -> list[Remark]:
        try:
            checked = await self._checker.ask(Judge.check, texts, paths)
        except RepolawError as error:
            return [not_checked(path, texts[path], str(error)) for path in paths]
        # What is newly watched may have changed since it was read. With no stamp, it is read once more.
        self._stamps = {path: self._stamps.get(path) for path in checked.watched}
        self._take_load_errors(checked.load_errors, published_later=paths)
        return checked.remarks

    def _take_load_errors(self, errors: list[Remark], published_later: Iterable[str] = ()) -> None:
        changed = set(errors) ^ set(self._load_errors)
        self._load_errors = errors
        for path in {error.path for error in changed}.difference(published_later):
            self._publish(self, path)

    def _lint(self) -> None:
        if not any(map(is_in_a_policy, self.texts)):
            self._linter.stop()
            return
        self._is_lint_due = True
        if self._linting is None or self._linting.done():
            self._linting = asyncio.create_task(self._keep_linting())

    async def _keep_linting(self) -> None:
        while self._is_lint_due:
            self._is_lint_due = False
            texts = {path: text for path, text in self.texts.items() if is_in_a_policy(path)}
            try:
                faults = await self._linter.ask(Judge.lint, texts)
            except RepolawError as error:
                faults = [_failure(path, text, f"The policy is not linted: {error}") for path, text in texts.items()]
            current = {path for path, text in texts.items() if self.texts.get(path) == text}
            self._faults = [fault for fault in faults if fault.path in current]
            for path in current:
                self._publish(self, path)


def _stamps(paths: Iterable[str]) -> dict[str, Stamp | None]:
    return {path: stamp_of(path, follows_links=True) for path in paths}


def not_checked(path: str, text: str, reason: str) -> Remark:
    return _failure(path, text, f"This file is not checked: {reason}")


def _failure(path: str, text: str, message: str) -> Remark:
    return Remark(path, spans.whole_line(spans.lines_of(text), 0), "warning", message)
