"""What each version of each format stored must open whole in every later release. Never edit these samples."""

from conftest import outcomes

from repolaw.system.files import write_whole

PROJECT = "version: 1\nuse: [codebase]\n"
RULES = "version: 1\nrules:\n  - {id: r, forbid: keep, when: 'text.matches(target, bad)'}\n"
BASELINE = "version: 1\nfindings:\n  r:\n    - {path: a.txt, text: bad, count: 2}\n"
INSTRUCTION = (
    '{"version": 1, "id": "never-1", "verb": "never", "kind": "push", "target": "origin/main", "flags": ["forced"],'
    ' "expires": 900000000, "reason": "shared"}'
)
LOG = (
    '{"version": 1, "time": "2026-12-25T13:33:05Z", "host": "claude", "conversation": "ab", "kind": "write",'
    ' "target": "a.txt", "verdict": "forbidden", "cause": null, "decision": "deny", "mode": null,'
    ' "rules": {"r": "applied"}, "gaps": []}\n'
)


def store(repo, name, text):
    write_whole(f"{repo.state}/{name}", text.encode())


def test_a_policy_and_its_baseline(repo):
    repo.policy(RULES, PROJECT).write({".repolaw/baseline.yaml": BASELINE, "a.txt": "bad bad"})
    assert outcomes(repo.load().check()) == {"r": "excused"}


def test_a_baseline_of_version_1_with_code_and_gaps(repo):
    rules = """
    - {id: code, forbid: keep, when: ["code.matches(target, 'f($A)')"]}
    - {id: data, forbid: keep, target: [a.json], when: ["data.key(target, '.', debug)"]}
    - {id: whole, forbid: repo, when: ["data.key('/a.json', '.', debug)"]}
    """
    entries = '{code: [{path: a.py, text: f(1)}, {path: a.py, text: f(2)}], data: [{path: a.json, text: "?"}], '
    baseline = f'version: 1\nfindings: {entries}whole: [{{text: "?"}}]}}\n'
    repo.policy(rules).write({".repolaw/baseline.yaml": baseline, "a.py": "f(1)\nf( 2 )", "a.json": "{"})
    report = repo.load().check()
    assert report.verdict == "permitted"
    assert report.coverage.unused == ()
    assert "excuses 4 findings: 0 added, 0 dropped.\n" in repo.run("baseline").stdout
    assert repo.load().check().verdict == "permitted"


def test_a_baseline_of_version_2(repo):
    baseline = "version: 2\nfindings:\n  r:\n    - {path: a.json, gap: a870ed1162ea90c74465b3bc}\n"
    repo.policy("- {id: r, forbid: keep, when: [\"data.key(target, '.', debug)\"]}")
    assert repo.write({".repolaw/baseline.yaml": baseline, "a.json": "{"}).load().check().verdict == "permitted"


def test_an_instruction(repo):
    store(repo, "instructions/never-1.json", INSTRUCTION)
    verdicts = [repo.load().why("push", "origin/main", flags=flags).verdict for flags in (["forced"], [])]
    assert verdicts == ["forbidden", "permitted"]


def test_the_log(repo):
    store(repo, "log.jsonl", LOG)
    assert [entry["rules"] for entry in repo.json("log")["entries"]] == [{"r": "applied"}]
    assert "write a.txt" in repo.run("log").stdout


def test_a_newer_version_is_refused_and_not_misread(repo):
    done = repo.policy("", "version: 2").run("check")
    assert done.returncode == 2
    assert "upgrade repolaw" in done.stderr
