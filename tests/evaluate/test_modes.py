"""From a situation to a vector, from a vector to a mode, and the one line that a person sees."""

import json
import re

import pytest
from conftest import shared

from repolaw import PolicyError, RepolawError
from repolaw.evaluate import modes

START = {"int": 0.9, "cap": 0.9, "csq": 0.9, "rel": 0.6, "cer": 0.9, "aut": 0.8}
START |= {"rev": 0.95, "evd": 0.8, "sov": 0.95, "ine": 0.7, "ext": 0.9}
LOST, MONEY, LIVE = {"csq": 0.09, "rev": 0.19}, {"csq": 0.6, "rev": 0.4}, {"csq": 0.5, "rev": 0.45}
BUY, PRICE = "vercel domains buy example.com", "price(6, USD, month)"


def level(value, **changes):
    """A vector whose weighted sum is `value`."""
    return dict.fromkeys(START, value) | changes


@pytest.fixture
def repo(repo):
    repo.policy(project="use: [consequences, judge]").commit({"src/a.py": "x", "src/clean.py": "x"})
    return repo.write({"src/a.py": "y"})


def judged(repo, kind, target, **options):
    return repo.load().why(kind, target, **options).rulings[0].judgement


def say(repo, verb, kind, target, *flags):
    repo.instruct(verb, kind, target, flags)


def hook(repo, command="", event="PreToolUse"):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {}}
    sent = {"hook_event_name": event, "session_id": "one", "cwd": str(repo.root), **call}
    done = repo.run("hook", "claude", stdin=json.dumps(sent))
    return json.loads(done.stdout or "{}")


def test_the_published_vectors():
    cases = [json.loads(line) for line in shared("modes.jsonl").splitlines()]
    assert len(cases) == 74
    assert [case for case in cases if modes.bare(case["vector"]).mode != case["mode"]] == []


@pytest.mark.parametrize(
    ("vector", "mode"),
    [
        (START, "M1"),
        *[(START | {name: value}, "M8") for name, value in (("sov", 0.1499), ("ext", 0.0999))],
        *[(START | {name: value}, "M2") for name, value in (("sov", 0.15), ("ext", 0.1))],
        (START | {"csq": 0.0999, "rev": 0.1999}, "M8"),
        *[(START | each, "M3") for each in ({"csq": 0.1, "rev": 0.19}, {"csq": 0.09, "rev": 0.2})],
        *[(START | {name: value}, "M5") for name, value in (("cer", 0.2999), ("evd", 0.2499))],
        *[(START | {name: value}, "M1") for name, value in (("cer", 0.3), ("evd", 0.25), ("aut", 0.55))],
        *[(START | {"aut": value}, mode) for value, mode in ((0.2999, "M6"), (0.3, "M3"), (0.5499, "M3"))],
        (level(0), "M8"),
        (START | {"cer": 0, "aut": 0}, "M5"),
        *[(level(edge), mode) for edge, mode in ((1, "M1"), (0.85, "M2"), (0.7, "M3"), (0.55, "M4"), (0.4, "M7"))],
        *[(level(edge + 0.0001001), mode) for edge, mode in ((0.85, "M1"), (0.7, "M2"), (0.55, "M3"), (0.4, "M4"))],
        (level(0.25, cer=0.3, int=0.24, aut=1), "M8"),
        (level(0.25, cer=0.3, int=0.241, aut=1), "M7"),
        (level(0.5, aut=0.4), "M4"),
        *[(START | {"sov": 0, "rel": value}, "M5") for value in (1.0001, -0.1, "high", None, True, float("nan"))],
        ({name: 1 for name in START if name != "aut"}, "M5"),
    ],
)
def test_the_function_at_its_boundaries(vector, mode):
    assert modes.bare(vector).mode == mode


@pytest.mark.parametrize(
    ("line", "facts", "word", "lowers", "mode"),
    [
        ("rm src/a.py", [], (), LOST, "M8"),
        ("git reset --hard", [], (), LOST, "M8"),
        ("npm publish", [], (), LOST, "M8"),
        ("rm src/clean.py", [], ("never", "delete", "src/clean.py"), {"sov": 0.14}, "M8"),
        ("git push -f origin topic", [], (), {"ext": 0.09}, "M8"),
        ("git push --force-with-lease origin main", [], (), {"ext": 0.09}, "M8"),
        ("git push -f origin main", [], ("allow", "push", "origin/main"), {"ext": 0.09}, "M8"),
        ("touch b.py", ["request.unclear"], (), {"cer": 0.29}, "M5"),
        ("git push upstream topic", [], (), {"aut": 0.29}, "M6"),
        ("touch b.py", ["request.foreign"], (), {"aut": 0.29}, "M6"),
        (BUY, [], (), MONEY | {"sov": 0.6, "aut": 0.54}, "M3"),
        ("terraform apply", [], (), LIVE | {"sov": 0.7, "aut": 0.54}, "M3"),
        ("vercel domains add example.com", [], (), LIVE | {"sov": 0.7, "aut": 0.54}, "M3"),
        ("terraform apply", [], ("allow", "deploy", "hosting"), LIVE | {"sov": 0.7, "aut": 0.54}, "M3"),
        (BUY, [], ("allow", "purchase", "example.com"), MONEY, "M2"),
        (BUY, [PRICE], ("allow", "shell", BUY), MONEY, "M2"),
        ("terraform apply", [], ("allow", "deploy", "infrastructure"), LIVE, "M2"),
        ("echo y >> src/a.py", [], (), {}, "M1"),
        ("rm src/a.py", [], ("allow", "delete", "src/a.py"), {}, "M1"),
        ("git push -f origin main", [], ("allow", "push", "origin/main", "forced"), {}, "M1"),
        ("git push --force-with-lease origin topic", [], (), {}, "M1"),
        (f"{BUY} && rm src/a.py", [], (), LOST | {"sov": 0.6, "aut": 0.54}, "M8"),
    ],
)
def test_each_row_of_the_pack(repo, line, facts, word, lowers, mode):
    if word:
        say(repo, *word)
    found = judged(repo, "shell", line, facts=facts)
    assert found.vector == START | lowers
    assert found.mode == mode
    assert not re.search(r"M\d|\n|\$\{", found.line)
    assert found.line.count("?") == (mode in ("M3", "M5"))


def test_a_yes_does_not_lift_never(repo):
    say(repo, "never", "deploy", "shop")
    say(repo, "allow", "deploy", "shop")
    assert judged(repo, "deploy", "shop")[::3] == ("M8", "You said never to do this.")


@pytest.mark.parametrize(("stakes", "mode"), [("throwaway", "M1"), ("product", "M3")])
def test_the_stakes_change_the_score(repo, stakes, mode):
    assert judged(repo.policy(project=f"use: [judge]\nstakes: {stakes}"), "deploy", "shop").mode == mode


@pytest.mark.parametrize(
    ("rule", "word"),
    [
        ("{id: r, lower: {csq: 0.5}, mode: M3}", "cannot name a `mode`"),
        ("{id: r, forbid: write, mode: M8}", "cannot name a `mode`"),
        ("{id: r, lower: {mode: 3}}", "`mode`"),
        ("{id: r, lower: {csq: 0.5}, say: This is M3.}", "`M3`"),
        ("{id: r, lower: {csq: 0.5}, say: 'Who? Why? When?'}", "two questions"),
        ("{id: r, lower: {csq: 1.5}}", "1.5"),
        ("{id: r, lower: {cqs: 0.5}}", "csq"),
    ],
)
def test_naming_a_mode_and_other_load_errors(repo, rule, word):
    with pytest.raises(PolicyError, match=word):
        repo.policy(f"- {rule}").load()


def test_neither_a_rule_nor_the_caller_can_raise_a_number(repo):
    repo.policy("- {id: r, lower: {rel: 1, csq: 0.5}}")
    assert judged(repo, "tool", "x", vector={"csq": 1, "ine": 0.5}).vector == START | {"csq": 0.5, "ine": 0.5}
    with pytest.raises(RepolawError, match="csq"):
        judged(repo, "tool", "x", vector={"cqs": 1})


def test_an_undecided_rule_lowers(repo):
    found = judged(repo, "shell", 'rm "$FILE"')
    assert found.mode == "M8"
    assert found.line.startswith("I cannot tell")


@pytest.mark.parametrize(
    ("fact", "lang", "line"),
    [
        (PRICE, "en", "This costs 6 USD a month, 72 USD a year. Go ahead?"),
        ("price(6.50, EUR, month)", "en", "This costs 6.50 EUR a month, 78 EUR a year. Go ahead?"),
        ("price(100, CNY, year)", "en", "This costs 8.33 CNY a month, 100 CNY a year. Go ahead?"),
        ("price(6, USD, once)", "en", "This costs 6 USD. Go ahead?"),
        ("price(6, USD)", "en", "This costs 6 USD. Go ahead?"),
        (PRICE, "zh", "这会花费每月 6 USD（每年 72 USD）。要继续吗？"),
    ],
)
def test_a_price_is_said_by_the_month_and_by_the_year(repo, fact, lang, line):
    assert judged(repo, "purchase", "example.com", facts=[fact], lang=lang).line == line


@pytest.mark.parametrize(
    ("vector", "mode", "line"),
    [
        ({"sov": 0.1}, "M8", "This could do harm that cannot be undone, so it waits until you say so."),
        ({"aut": 0.2}, "M6", "This one is for someone else to decide."),
        ({"cer": "high"}, "M5", "I am not sure that this is what you want. Is it?"),
        ({"int": 0.1, "cap": 0}, "M4", "This costs money. I would rather not do this unasked. Shall I do it?"),
    ],
)
def test_a_rule_speaks_only_for_a_mode_that_it_accounts_for(repo, vector, mode, line):
    assert judged(repo, "purchase", "example.com", vector=vector)[::3] == (mode, line)


def test_many_rules_ask_two_questions_at_most(repo):
    found = judged(repo, "deploy", "shop", facts=[PRICE]).line
    assert found.count("Go ahead?") == 1
    assert "live" in found
    assert "72 USD" in found
    repo.policy("".join(f"- {{id: r{n}, lower: {{aut: 0.5}}, say: 'Is {n} ready? Is {n} safe?'}}\n" for n in range(3)))
    assert judged(repo, "tool", "x").line == "Is 0 ready? Is 0 safe?"


@pytest.mark.parametrize(
    ("line", "named"),
    [("rm -r src", "src loses"), ("rm src/a.py src/b.py", "src/a.py and 1 more"), ("git reset --hard", "this project")],
)
def test_the_line_names_what_is_lost_and_a_yes_to_that_lifts_it(repo, line, named):
    found = judged(repo.write({"src/b.py": "y"}), "shell", line)
    assert named in found.line
    for action in found.about:
        say(repo, "allow", action.kind, action.target)
    assert judged(repo, "shell", line).mode == "M1"


def test_judge_prints_the_line_and_changes_no_exit_code(repo):
    done = repo.run("judge", "deploy", "shop")
    assert done.returncode == 0
    assert done.stdout.splitlines()[0].endswith("Go ahead?")
    assert "M3" not in done.stdout
    explained = repo.run("judge", "deploy", "shop", "--explain").stdout
    assert [text for text in ("M3", "aut=0.54", "production-until-a-yes") if text not in explained] == []
    found = repo.json("judge", "delete", "src/a.py", "--lang", "zh", "--vector", "ine=0.1")
    assert found["judgement"] == found["rulings"][0]["judgement"]
    assert found["judgement"] == {
        "mode": "M8",
        "vector": START | LOST | {"ine": 0.1},
        "lowered_by": ["data-with-no-backup"],
        "line": "删除 src/a.py 会丢失没有保存在别处的内容。",
    }


def test_the_bare_function_needs_no_policy(repo, home):
    vector = ",".join(f"{name}={value}" for name, value in START.items())
    assert repo.json("judge", "--vector", vector, cwd=home)["judgement"]["mode"] == "M1"
    assert repo.json("judge", "--vector", "csq=0.6", cwd=home)["judgement"]["mode"] == "M5"


@pytest.mark.parametrize(("arguments", "code"), [((), 2), (("delte", "x"), 4), (("tool", "x"), 2)])
def test_judge_with_nothing_to_go_by(repo, arguments, code):
    assert repo.policy().run("judge", *arguments).returncode == code


def test_the_hook_asks_with_the_line_and_the_cost(repo):
    reply = hook(repo, "rm src/a.py")["hookSpecificOutput"]
    said = reply["permissionDecisionReason"]
    assert reply["permissionDecision"] == "ask"
    assert said.startswith("Deleting src/a.py loses")
    assert "gone for good" in said
    assert "M8" not in said


def test_a_mode_never_softens_the_hook(repo):
    repo.policy("- {id: no-deploys, forbid: deploy}", "use: [judge]")
    assert hook(repo, "terraform apply")["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_after_a_yes_the_hook_is_silent_and_reports_when_the_turn_ends(repo):
    say(repo, "allow", "deploy", "infrastructure")
    assert hook(repo, "terraform apply") == hook(repo, "terraform apply", "PostToolUse") == {}
    assert "changes something live" in hook(repo, event="Stop")["systemMessage"]
    assert repo.json("log")["entries"][0]["mode"] == "M2"


def test_the_agent_may_delete_what_it_made(repo):
    hook(repo, "echo x > draft.py")
    hook(repo.write({"draft.py": "x"}), "echo x > draft.py", "PostToolUse")
    assert hook(repo, "rm draft.py") == {}


def test_ordinary_work_asks_nothing(repo):
    loaded = repo.write({"dist/a.js": "x", "tmp/notes": "x", "run.log": "x"}).load()
    lines = ["pytest -q > run.log", "git add -A && git commit -m work", "git push -u origin topic", "git stash"]
    lines += ["rm -rf dist tmp run.log", "mv src/a.py src/b.py", "git restore src/clean.py", "npm install"]
    lines += ['git push -u origin "$(git branch --show-current)"', 'echo x > "$OUT"', "mkdir d && rmdir d"]
    assert [line for line in lines if loaded.why("shell", line).asks] == []
