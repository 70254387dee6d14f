"""What the server loads ahead of the calls: repolaw's modules, the policy, and the tables of the cache."""

import gc
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from repolaw.evaluate import evaluation
from repolaw.hosts import claude, tools
from repolaw.model import shipped
from repolaw.policy import shipped_programs
from repolaw.queries import policies
from repolaw.report import agent, items
from repolaw.session.conversation import Conversation
from repolaw.solve import solver
from repolaw.store.cache import Cache
from repolaw.store.journal import Journal
from repolaw.system import deadlines, detach_input
from repolaw.system.environment import Environment
from repolaw.system.files import Stamp, stamp_of

_PACKAGES = ("hosts", "session", "evaluate", "actions", "facts", "languages", "repo", "server")
_TABLES = ("stamps", "imports", "resolved")
_REHEARSAL_SECONDS = 1.0
_LINE = "cd . && cat a | grep -n b > c; git status && git push --force origin main; rm -r c"
_REHEARSED = (
    {"tool_name": "Bash", "tool_input": {"command": _LINE}},
    {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "from os import path\nimport b\n"}},
)


def _modules() -> Iterator[str]:
    """All that a call may need, by their names inside the package."""
    for package in _PACKAGES:
        for path in Path(shipped.PACKAGE, package).rglob("[a-z]*.py"):
            yield ".".join(path.relative_to(shipped.PACKAGE).with_suffix("").parts)


class Warmth:
    def __init__(self, root: str) -> None:
        self.root = root
        self.cache = Cache(root, Environment.of_this_process(root), enabled=True)
        self._has_refreshed = False
        self._rehearsed_policy: Stamp | None = None  # also None while the cache has no policy
        solver.warm_up()
        for name in _modules():
            import_module(f"repolaw.{name}")

    def refresh(self) -> None:
        """Take up what the calls have saved since the last time."""
        for name in _TABLES:
            self.cache.hold(name)
        if self._has_refreshed and self._rehearsed_policy == self._policy_stamp():
            return
        if self._can_rehearse():
            with suppress(Exception):  # a call will meet the same, and report it
                self._rehearse()
            gc.collect()
        self._has_refreshed = True
        self._rehearsed_policy = self._policy_stamp()

    def _policy_stamp(self) -> Stamp | None:
        return stamp_of(os.path.join(self.cache.folder, "policy"))

    def _can_rehearse(self) -> bool:
        """A policy may take any time or memory, so a child tries it first."""
        if pid := os.fork():
            _, status = os.waitpid(pid, 0)
            return status == 0
        try:
            detach_input()  # it is the server's lock
            deadlines.watch(_REHEARSAL_SECONDS, lambda _: os._exit(1))
            self._rehearse()
            os._exit(0)
        finally:
            os._exit(1)

    def _rehearse(self) -> None:
        """Judging made-up calls compiles the patterns and decodes the rules that real ones need. Nothing is run."""
        with Environment.of_this_process(self.root) as environment:
            conversation = Conversation(self.root, "claude", Journal("", []), environment)
            policies.hold(conversation.workspace.program)
            shipped_programs.hold_all(environment)
            for payload in _REHEARSED:
                event = claude.event({"hook_event_name": "PreToolUse", "cwd": self.root, **payload})
                call = tools.call_of(event, environment)
                report = conversation.judge_call(call)
                conversation.own_rules(call, set())
                agent.objection(report, items.items(report))
            evaluation.prepare(conversation.workspace.program)
