"""How a tool call ended. Hosts tell of a failure by another event, by a field, in the agent's text, or not at all."""

import re

from repolaw.hosts.events import Event, Payload, first
from repolaw.session.tool_calls import Outcome

_BEFORE_A_CODE = "exit code|(?:process|command) exited with code|<(?:exited|shellId: .* completed) with exit code"
_EXIT_CODE = rf"(?im)^(?:{_BEFORE_A_CODE}):? *(-?\d+)"
_CUT_SHORT = r"(?m)^(Signal: [1-9A-Z]|Command was (automatically )?cancelled)"
_STILL_RUNNING = (
    r"(?im)^(<command .*(still running|started in)|Command moved to background|Process running with session)"
)
_FAILURE_FIELDS = ("error", "isError", "interrupted", "returnCodeInterpretation")
_BACKGROUND_ARGUMENTS = ("run_in_background", "is_background", "isBackground", "detach")


def outcome_of(event: Event, *, is_command: bool) -> Outcome:
    fields = event.result if isinstance(event.result, dict) else {}
    if "Failure" in event.name or _tells_of_a_failure(fields):
        return "failed"
    if not is_command:
        return "passed"
    arguments = event.arguments if isinstance(event.arguments, dict) else {}
    if any(map(arguments.get, _BACKGROUND_ARGUMENTS)) or arguments.get("mode") == "async":
        return "running"
    return _of_a_command(event, fields)


def _tells_of_a_failure(fields: Payload) -> bool:
    if any(map(fields.get, _FAILURE_FIELDS)) or fields.get("success") is False:
        return True
    return first(fields, "resultType", "result_type") not in (None, "success")


def _of_a_command(event: Event, fields: Payload) -> Outcome:
    code = first(fields, "exit_code", "exitCode", "returncode")
    if code is not None:
        return "failed" if code else "passed"
    result = event.result
    if fields:
        result = first(fields, "llmContent", "textResultForLlm", "text_result_for_llm")
    text = str(result)
    if fields.get("backgroundTaskId") or re.search(_STILL_RUNNING, text):
        return "running"
    codes = re.findall(_EXIT_CODE, text)
    if any(code.strip("-0") for code in codes) or re.search(_CUT_SHORT, text):
        return "failed"
    return "passed" if codes else event.outcome
