"""`repolaw hook HOST`. It fails closed: whatever goes wrong before a tool call, the answer is a question."""

import json
import os
import re
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from repolaw.hosts import conduct
from repolaw.hosts.events import Answer, Event
from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.model.values import decode


class _Hook:
    def __init__(self, name: str) -> None:
        self.name = name
        self.host: Any = import_module(f"repolaw.hosts.{name}")
        self.event = Event("before", "", "", [])
        self.replying = threading.Lock()

    def reply(self, answer: Answer) -> NoReturn:
        """Exit 0 with JSON is the one refusal that every host honours."""
        self.replying.acquire()
        said = self.host.reply(self.event, answer)
        with suppress(OSError):
            sys.stderr.write(answer.notice + "\n" if answer.notice else "")
            sys.stderr.flush()
        try:
            sys.stdout.write(json.dumps(said) + "\n" if said or self.name == "cursor" else "")
            sys.stdout.flush()
        except OSError:
            os._exit(2)
        os._exit(0)

    def fail(self, reason: str) -> NoReturn:
        said = f"repolaw could not judge this: {reason}"[: conduct.MOST_CHARACTERS]
        self.reply(Answer("ask", said) if self.event.moment == "before" else Answer(notice=said))

    def answer(self, folder: str) -> Answer:
        os.chdir(folder)
        text = decode(sys.stdin.buffer.read())
        if named := re.search(r'"hook_event_name":\s*"(\w+)"', text):  # all that a cut-off payload may tell
            self.event = Event(
                self.host.MOMENTS.get(named[1], "before"), named[1] * (named[1] in self.host.MOMENTS), "", []
            )
        try:
            payload = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise RepolawError(f"the payload is not whole JSON: {error}") from None
        if not isinstance(payload, dict):
            raise RepolawError("the payload is not a JSON object")
        self.event = self.host.event(payload)
        return conduct.answer(self.name, self.event, self.host.ADVISES_BEFORE)


def serve(name: str, folder: str) -> NoReturn:
    hook = _Hook(name)
    try:
        seconds = float(os.environ.get("REPOLAW_HOOK_SECONDS", limits.HOOK_SECONDS))
        limits.watch(seconds, hook.fail)
        answer = hook.answer(folder)
    except (RepolawError, OSError) as error:
        hook.fail(str(error))
    except BaseException as error:
        from repolaw.store.crashes import record

        hook.fail(record(error))
    hook.reply(answer)
