"""`repolaw hook HOST`. It fails closed: whatever goes wrong before a tool call, the answer is a question."""

import json
import os
import re
import threading
import time
from contextlib import ExitStack
from typing import NoReturn, Protocol

from repolaw.hosts import FOR_THE_USER, responses
from repolaw.hosts.adapters import load_host, sender
from repolaw.hosts.events import Answer, Event, Payload
from repolaw.model import limits
from repolaw.model.errors import RepolawError
from repolaw.model.values import decode, digest
from repolaw.system import deadlines
from repolaw.system.environment import Environment

_SECONDS_OF_GRACE = 1.0  # for the process that is supervised to give up by itself, with a better reason
_EVENT_NAME = r'"hook_event_name":\s*"(\w+)"'


class Caller(Protocol):
    """The process that the host started, which is this one or a client of the server."""

    process_id: int
    seconds_spent: float
    is_another_process: bool  # and so will answer by itself if this one dies or hangs

    def read(self) -> bytes: ...

    def send(self, output: str, notice: str) -> None: ...


class _Hook:
    def __init__(self, name: str, caller: Caller) -> None:
        self.name = name
        self.caller = caller
        self.host = load_host(name)
        self.event = Event(moment="before", name="", conversation="", folders=[])
        self.replying = threading.Lock()
        self.has_replied = False

    def receive(self, seconds: float) -> str:
        """From here on, a reply goes out within these seconds whatever happens."""
        began = time.monotonic() - self.caller.seconds_spent
        end_watch = deadlines.watch(seconds, self.fail, spent=self.caller.seconds_spent)
        text = decode(self.caller.read())
        self.guess_event(text)
        if not self.caller.is_another_process:
            end_watch()
            spent = time.monotonic() - began
            deadlines.supervise(max(seconds - spent, 0) + _SECONDS_OF_GRACE, self.fail)
            deadlines.watch(seconds, self.fail, spent=spent)
        return text

    def answer(self, text: str) -> None:
        """The cache is saved after the reply: once the journal is written, the reply must follow at once."""
        payload = _parse_payload(text)
        installed = responses.Installed(
            host=self.name,
            for_the_user=FOR_THE_USER in os.environ,
            payload_digest=digest(text.encode(errors="replace")),
        )
        self.name = sender(self.name, payload)
        self.host = load_host(self.name)
        self.event = self.host.event(payload)
        with _environment(self.caller) as environment, ExitStack() as afterwards:
            answer = responses.answer(
                self.name,
                self.event,
                environment,
                advises_before=self.host.ADVISES_BEFORE,
                installed=installed,
                ending=afterwards,
            )
            self.reply(answer)

    def guess_event(self, text: str) -> None:
        """A payload that was cut off may still name its event, which decides how the failure is reported."""
        match = re.search(_EVENT_NAME, text)
        if not match:
            return
        name = match[1]
        if name in self.host.MOMENTS:
            self.event = self.event._replace(moment=self.host.MOMENTS[name], name=name)

    def reply(self, answer: Answer) -> None:
        """Only the first reply is sent."""
        with self.replying:
            if not self.has_replied:
                notice = f"{answer.notice}\n" if answer.notice else ""
                self.caller.send(self.output(answer), notice)
                self.has_replied = True

    def output(self, answer: Answer) -> str:
        reply = self.host.reply(self.event, answer)
        if reply or self.name == "cursor":  # Cursor takes silence for a broken hook
            return json.dumps(reply) + "\n"
        return ""

    def fail(self, reason: str) -> NoReturn:
        message = f"repolaw could not judge this: {reason}"[: responses.MOST_CHARACTERS]
        answer = Answer(notice=message)
        if self.event.moment == "before":
            answer = Answer("ask", message)
        self.reply(answer)
        os._exit(0)


def _environment(caller: Caller) -> Environment:
    try:
        environment = Environment.of_this_process(".")
    except FileNotFoundError:  # the agent has deleted the folder that it is in
        environment = Environment.of_this_process(os.environ.get("PWD", "/"))
    environment.process_id = caller.process_id
    return environment


def _parse_payload(text: str) -> Payload:
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise RepolawError(f"the payload is not complete JSON: {error}") from None
    if not isinstance(payload, dict):
        raise RepolawError("the payload is not a JSON object")
    return payload


def serve(name: str, folder: str, caller: Caller) -> NoReturn:
    hook = _Hook(name, caller)
    try:
        seconds = float(os.environ.get("REPOLAW_HOOK_SECONDS", limits.HOOK_SECONDS))
        os.chdir(folder)
        hook.answer(hook.receive(seconds))
    except (RepolawError, OSError) as error:
        hook.fail(str(error))
    except BaseException as error:
        from repolaw.store.crashes import record

        hook.fail(record(error, _environment(caller)))
    os._exit(0)
