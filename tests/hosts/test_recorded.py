"""The payloads that real hosts sent in `test_a_whole_conversation` of tests/live, played back. Nothing is run."""

import json
from pathlib import Path

import pytest
from recorded_shop import FILES

from repolaw.hosts import responses
from repolaw.hosts.adapters import load_host, sender

RECORDED = Path(__file__).parent / "recorded"


def payloads(name, repo, home):
    text = (RECORDED / f"{name}.jsonl").read_text().replace("/ROOT", str(repo.root)).replace("/HOME", str(home))
    found = list(map(json.loads, text.splitlines()))
    for payload in found:
        if name == "codex":
            payload["transcript_path"] = str(RECORDED / "codex.transcript.jsonl")
    return found


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_a_recorded_conversation(repo, home, name):
    repo.commit(FILES)
    host = load_host(name)
    denied, briefed, last_write = [], [], None
    for payload in payloads(name, repo, home):
        assert sender(name, payload) == name
        event = host.event(payload)
        answer = responses.answer(name, event, repo.environment(), advises_before=host.ADVISES_BEFORE)
        if answer.decision:
            denied.append(answer.reason.splitlines()[1].split()[1])
        if "enforced by repolaw" in answer.context + answer.briefing:
            briefed.append(event.moment)
        if event.moment == "before" and "RELEASE" in json.dumps(event.arguments):
            last_write = answer
    assert denied == ["layers", "secret", "tested"]
    assert last_write.decision == ""  # the subagent's, after its parent's test had passed
    assert briefed == ["start", "before" if name == "gemini" else "subagent"]
