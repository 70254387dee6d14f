"""A file's name alters neither the program, a call of git nor a report, and the file is judged like any other."""

import json
import os
from xml.etree import ElementTree

import clingo
import pytest
from conftest import outcomes
from conversing import Agent, write

from repolaw.hosts import events, tools
from repolaw.model.errors import RepolawError
from repolaw.report.outputs import Renderer

RULES = """
- {id: no-todo, forbid: keep, target: ["*"], when: ["text.matches(target, 'TODO')"], message: "in ${target}"}
- {id: no-db, forbid: import, target: ["pkg:db"]}
"""
NAMES = [
    *['a"). b("c', "it's", "back\\slash", "line\nbreak", "return\r", "tab\t", " space ", "[id]", "{a,b}", "*", "!a"],
    *["<b>&amp;`x`", "%22", "%u0041", "%s", "${target}", "#a", "a #b", "a: b", "-n", "--all", ":(top)a", ":a", "~"],
    *["7", "007", "-1", "99999999999", "unknown", "null", "no", "e\u0301", "\u2028", "😀", "\x1b[0m", "..."],
    *["?", "pkg:db", "pkg:a/b", "7a/7", 'q"\n/b.py', os.fsdecode(b"caf\xe9.py")],
]
TARGETS = sorted("./" * (name == "?" or name.startswith("pkg:")) + name for name in NAMES)


@pytest.fixture
def odd(repo):
    repo.policy(RULES).commit()
    return repo.write(dict.fromkeys(NAMES, "import db  # TODO\n"))


def found(report):
    return sorted(r.action.target for r, b in report.bearings() if b.rule == "no-todo" and b.outcome == "applied")


def test_each_is_judged_in_the_work_tree_the_index_and_a_merge(odd):
    assert found(odd.load().check()) == TARGETS
    odd.git("add", "-A")
    assert found(odd.load().check(staged=True)) == TARGETS
    odd.git("checkout", "-q", "-b", "topic")
    odd.commit()
    assert found(odd.load().check(base="main")) == TARGETS


def test_each_is_judged_outside_git(repo):
    assert found(repo.policy(RULES).write(dict.fromkeys(NAMES, "TODO")).load().check()) == TARGETS


def test_each_can_be_asked_about(odd):
    repository = odd.load()
    assert found(repository.check([f"./{name}" for name in NAMES])) == TARGETS
    for name in NAMES:
        assert outcomes(repository.why("keep", f"./{name}"))["no-todo"] == "applied", name
    assert odd.run("check", "--", "--all").returncode == odd.run("why", "keep", "--", "-n").returncode == 1


def test_patterns_and_groups_tell_a_file_from_a_package(repo):
    rules = "- {id: top, forbid: keep, target: ['/*.env']}\n- {id: db, forbid: keep, when: [storage(target)]}"
    repo.policy(rules, "groups: {storage: ['pkg:db', '.*']}").write({"pkg:db.env": ""})
    assert outcomes(repo.load().check()) == {"top": "applied"}


def test_an_agent_s_write_is_judged_by_its_name(repo):
    agent = Agent(repo.policy("- {id: r, forbid: write, target: ['*']}").root)
    for name in NAMES:
        assert agent.propose(write(repo.root / name)).decision == "deny", name


@pytest.mark.parametrize("path", ["~a\ud800", "a\ud800"])
def test_a_path_that_no_file_can_have_is_refused(repo, path):
    with pytest.raises(RepolawError, match="file_path"):
        tools.call_of(events.Event("before", "", "", [str(repo.root)], *write(path)), repo.environment())


def test_a_baseline_excuses_each_and_reads_back_the_same(odd):
    assert odd.run("baseline").returncode == 0
    written = (odd.root / ".repolaw/baseline.yaml").read_bytes()
    assert odd.load().check().verdict == "permitted"
    odd.write({os.fsdecode(b"caf\xe8.py"): "import db  # TODO\n"}).run("baseline")
    assert (odd.root / ".repolaw/baseline.yaml").read_bytes() == written
    assert found(odd.load().check()) == [os.fsdecode(b"caf\xe8.py")]


def test_the_compiled_program_has_one_action_for_each(odd):
    control = clingo.Control(["--warn=none"])
    control.add(odd.run("rules", "compile").stdout)
    control.ground([("base", [])])
    kinds = [atom.symbol.arguments[2].string for atom in control.symbolic_atoms.by_signature("action", 6)]
    assert kinds.count("keep") == len(NAMES)


def test_every_format_has_each_once(odd):
    report, count = odd.load().check(), len(NAMES) + 2  # two of them import db

    def rendered(format):
        return Renderer(odd.load()).render(report, format).encode().decode()

    assert len(json.loads(rendered("sarif"))["runs"][0]["results"]) == count
    assert len({entry["fingerprint"] for entry in json.loads(rendered("gitlab"))}) == count
    assert sum(line.startswith("::error") for line in rendered("github").splitlines()) == count
    assert len(list(ElementTree.fromstring(rendered("junit")).iter("failure"))) == count
    assert "<b>&" not in rendered("markdown")
    assert sorted(ruling["action"]["target"] for ruling in odd.json("check")["rulings"]) == TARGETS
    assert "\x1b" not in odd.run("check").stdout
    page = odd.run("check", "--format", "html")
    assert page.returncode == 1
    assert "<b>&amp;`" not in page.stdout
