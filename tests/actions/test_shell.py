"""Command lines and their effects. Every command here is data for the analyser, and is never run."""

import json
import random

import pytest
from conftest import CASES, Repo

from repolaw.actions.shell.line import follow
from repolaw.model.errors import RepolawError
from repolaw.policy.shipped_programs import catalog

FILES = "src/app.py src/util.py src/core/a.py docs/a.md config/app.toml backup/a web/index.html vendor/lib/a"
GIT_FLAGS = {"forced", "with-lease", "deletes", "no-verify", "amend"}


@pytest.fixture
def project(repo):
    Repo(repo.root / "vendor/lib").commit({"a": ""})
    repo.commit(dict.fromkeys(FILES.split(), ""))
    repo.git("checkout", "-qb", "topic")
    repo.git("remote", "add", "origin", "../nowhere")
    repo.git("update-ref", "refs/remotes/origin/topic", "HEAD")
    repo.git("branch", "-u", "origin/topic")
    return repo


def followed(repo, text):
    return follow(text, str(repo.root), repo.environment(), catalog(repo.environment()))


def analysed(policy, command):
    runs = policy.why("shell", command).rulings[0].parts
    actions = [part.action for run in runs for part in run.parts if part.action.kind != "add-dependency"]
    effects = {
        " ".join([a.kind, a.target, *sorted(GIT_FLAGS & set(a.flags) if a.kind in ("push", "commit") else ())])
        for a in actions
    }
    return effects, any("opaque" in run.action.flags for run in runs)


@pytest.mark.parametrize("name", ["shell.jsonl", "everyday.jsonl"])
def test_each_case_has_exactly_its_effects(project, name):
    policy, wrong = project.load(), {}
    for case in map(json.loads, (CASES / name).read_text().splitlines()):
        effects = {" ".join([e["kind"], e["target"], *sorted(e.get("flags", ()))]) for e in case["effects"]}
        if (found := analysed(policy, case["command"])) != (effects, case["opaque"]):
            wrong[case["command"]] = found
    assert wrong == {}


@pytest.mark.parametrize(
    "command",
    [
        "git log | grep fix | head -5\nrm a 2>/dev/null",
        "rm b 2>/dev/null a",
        "cat <<EOF\n  $(rm a)\nEOF",
        "cat <<EOF\n`rm a`\nEOF",
        "cat <<EOF && rm a\nx\nEOF",
        "cat <<A <<B; rm a\nx\nA\ny\nB",
        "ls\n\\rm a",
        "echo `ls` `rm a`",
        "r\\\nm a",
        "rm {a,b}",
        "export F=a; [ -f $F ] && rm $F",
        "rm a &&",
        "case $x in y) rm a;; *) ls;; esac",
        "f() { rm $1; }; f a",
        "if [[ -f a && $(ls) ]]; then rm a; fi",
        "echo ${x:-$(rm a)} $((1 + 2))",
        "eval 'rm a'",
        "trap 'rm a' EXIT",
        "echo rm a | sh",
        "fi ) ; rm a",
        "timeout 5 nice -n 1 sudo env A=1 bash -ec 'rm a'",
        "rm $'\\x61'",
    ],
)
def test_a_deletion_is_seen_wherever_it_hides(repo, command):
    effects = [effect[:2] for call in followed(repo, command).calls for effect in call.effects]
    assert ("delete", f"{repo.root}/a") in effects


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("rm -rf config", "forbidden"),
        ("rm config/*.env", "forbidden"),
        ("rm -rf ../shop", "forbidden"),
        ("mv config settings", "forbidden"),
        ("find . -name '*.env' -delete", "forbidden"),
        ("find . -name '*.orig' -delete", "permitted"),
        ("find . -type f ! -name '*.go' -delete", "forbidden"),
        ("find config -type f ! '(' -name '*.env' -o -name x ')' -delete", "permitted"),
        ("find . -name '*.orig' -o -mtime +7 -delete", "forbidden"),
        ("find . -path ./cmd -prune -o -name '*.orig' -exec rm {} +", "permitted"),
        ("find . -name config -prune -exec rm -r {} +", "forbidden"),
        ("find config -name config -exec rm -r {} +", "forbidden"),
        ("find config -delete -name x", "forbidden"),
        ("find . -type d -empty -exec rmdir {} +", "permitted"),
        ("find . -type d -delete", "permitted"),
        ("rm -rf cmd", "permitted"),
        ('rm "$X"', "undetermined"),
        ('echo x > "$X"', "permitted"),
        ("./unknown-script", "permitted"),
        ("cd nowhere; rm -rf config", "undetermined"),
        (
            "cat > internal/shipping/x.go <<'E'\npackage shipping\nimport \"example.com/shop/internal/db\"\nE",
            "forbidden",
        ),
        ("cp internal/billing/domain.go internal/shipping/domain.go", "forbidden"),
        ("sed -i s/a/b/ internal/billing/domain.go", "permitted"),
        ("go get example.org/fancylog@v1", "undetermined"),
        ("go get github.com/lib/pq@latest", "permitted"),
        ("echo A=1 > new.txt && git add . && git commit -m x", "permitted"),
        ("python -m repolaw -C . instruct allow write a", "forbidden"),
        ("repolaw baseline --add", "undetermined"),
        ("git config core.hooksPath /dev/null", "undetermined"),
    ],
)
def test_the_rules_meet_the_effects(example, command, verdict):
    assert example.load().why("shell", command, actor="agent").verdict == verdict


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("git commit -m x", "permitted"),
        ("git commit -am x", "forbidden"),
        ("git add config && git commit -m x", "forbidden"),
        ("git add docs && git commit -m x", "permitted"),
        ("git commit config/prod.env -m x", "forbidden"),
    ],
)
def test_a_commit_holds_what_the_line_stages(example, command, verdict):
    assert example.write({"config/prod.env": "A=2"}).load().why("shell", command).verdict == verdict


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("git commit -sm x", "forbidden"),
        ("git switch -c topic && git commit -sm x", "permitted"),
        ("git switch -c topic && git commit -m x", "forbidden"),
        (
            "git switch -c t && git commit -m \"$(cat <<'E'\nx (y)\n\nSigned-off-by: Ada <ada@example.com>\nE\n)\"",
            "permitted",
        ),
        ("git push", "forbidden"),
        ("git push origin HEAD:topic", "forbidden"),
    ],
)
def test_git_commands_meet_the_rules_of_the_git_hooks(repo, command, verdict):
    repo.policy("", "{use: process, tables: {protected_branch: main, sign_off: required}}").commit()
    assert repo.load().why("shell", command).verdict == verdict


def test_no_text_breaks_the_analyser_or_makes_quoted_words_a_command(repo):
    chance = random.Random(4)
    pieces = [*"()[]{}<>|&;$`'\"\\\n #*~=!", " ", "<<", "$(", "${", "$((", "rm", "a", "if", "then", "fi", "for", "in"]
    pieces += ["do", "done", "case", "esac", "cd", "cp", "find", "-exec", "sh -c", "xargs", "sed -i", "\0", "printf"]
    for _ in range(1500):
        text = "".join(chance.choice(pieces) + " " * chance.randint(0, 1) for _ in range(chance.randint(1, 25)))
        followed(repo, text)
        quoted = followed(repo, "echo '" + text.replace("'", "'\\''") + "'")
        assert [(call.words[0], call.effects) for call in quoted.calls] == [("echo", [])], text


@pytest.mark.parametrize("command", ["$(" * 500, "ls;" * 3000, "x" * 1_000_001, "sudo " * 500 + "ls"], ids=range(4))
def test_a_line_past_a_limit_is_refused(repo, command):
    with pytest.raises(RepolawError, match="over"):
        followed(repo, command)
