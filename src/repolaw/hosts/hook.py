"""`repolaw hook HOST`. It fails closed: whatever goes wrong before a tool call, the answer is a question."""

import json
import os
import re
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from repolaw.hosts import responses
from repolaw.hosts.adapters import load_host
from repolaw.hosts.events import Answer, Event, Payload
from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.model.values import decode
from repolaw.system import deadlines
from repolaw.system.environment import Environment

_EVENT_NAME = r'"hook_event_name":\s*"(\w+)"'


class _Hook:
    def __init__(self, name: str) -> None:
        self.name = name
        self.host = load_host(name)
        self.event = Event(moment="before", name="", conversation="", folders=[])
        self.replying = threading.Lock()

    def answer(self, folder: str) -> Answer:
        os.chdir(folder)
        text = decode(sys.stdin.buffer.read())
        self.guess_event(text)
        self.event = self.host.event(_parse_payload(text))
        with _environment() as environment:
            return responses.answer(self.name, self.event, environment, advises_before=self.host.ADVISES_BEFORE)

    def guess_event(self, text: str) -> None:
        """A payload that was cut off may still name its event, which decides how the failure is reported."""
        match = re.search(_EVENT_NAME, text)
        if not match:
            return
        name = match[1]
        if name in self.host.MOMENTS:
            self.event = self.event._replace(moment=self.host.MOMENTS[name], name=name)

    def reply(self, answer: Answer) -> NoReturn:
        """Exit 0 with JSON is the one refusal that every host honours."""
        self.replying.acquire()
        output = self.output(answer)
        with suppress(OSError):
            if answer.notice:
                sys.stderr.write(answer.notice + "\n")
            sys.stderr.flush()
        try:
            sys.stdout.write(output)
            sys.stdout.flush()
        except OSError:
            os._exit(2)
        os._exit(0)

    def output(self, answer: Answer) -> str:
        reply = self.host.reply(self.event, answer)
        if reply or self.name == "cursor":  # Cursor takes silence for a broken hook
            return json.dumps(reply) + "\n"
        return ""

    def fail(self, reason: str) -> NoReturn:
        message = f"repolaw could not judge this: {reason}"[: responses.MOST_CHARACTERS]
        if self.event.moment == "before":
            self.reply(Answer("ask", message))
        self.reply(Answer(notice=message))


def _environment() -> Environment:
    try:
        return Environment.of_this_process(".")
    except FileNotFoundError:  # the agent has deleted the folder that it is in
        return Environment.of_this_process(os.environ.get("PWD", "/"))


def _parse_payload(text: str) -> Payload:
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise RepolawError(f"the payload is not whole JSON: {error}") from None
    if not isinstance(payload, dict):
        raise RepolawError("the payload is not a JSON object")
    return payload


def serve(name: str, folder: str) -> NoReturn:
    hook = _Hook(name)
    try:
        seconds = float(os.environ.get("REPOLAW_HOOK_SECONDS", limits.HOOK_SECONDS))
        deadlines.watch(seconds, hook.fail)
        answer = hook.answer(folder)
    except (RepolawError, OSError) as error:
        hook.fail(str(error))
    except BaseException as error:
        from repolaw.store.crashes import record

        hook.fail(record(error, _environment()))
    hook.reply(answer)
