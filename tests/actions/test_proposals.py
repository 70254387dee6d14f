"""What an agent proposes is applied in memory, and the result is judged."""

import json
import random

import pytest
from conftest import Repo
from conversing import Agent, bash, edit, patch, read, write

RULES = """
- {id: no-todo, forbid: keep, when: ['text.matches(target, "TODO")']}
- {id: guarded, forbid: [write, delete], target: [vault/], source: {file: rules.md, quote: The vault is closed.}}
"""
BOOK = json.dumps({"cells": [{"id": "c", "cell_type": "code", "metadata": {}, "source": ["TO", "DO"]}]})
FILES = {
    "a.py": "one = 1\ntwo = 2\n",
    "old.py": "# TODO\nx = 1\n",
    "halves.py": "x_\nTO_\n",
    "windows.py": b"one\r\ntwo\r\n",
    "book.ipynb": BOOK,
    "vault/key": "k\n",
    "src/b.py": "",
    "rules.md": "# Rules\n\nThe vault\nis closed.\n",
}


@pytest.fixture
def project(repo):
    repo.policy(RULES).commit(FILES)
    return repo


def multi_edit(path, *pairs):
    return "MultiEdit", {"file_path": path, "edits": [{"old_string": old, "new_string": new} for old, new in pairs]}


def notebook(source, **more):
    return "NotebookEdit", {"notebook_path": "book.ipynb", "new_source": source, **more}


def objection(answer):
    """The decision, and the first rule that it names."""
    return answer.decision and f"{answer.decision} {answer.reason.splitlines()[1].split()[1].rstrip(':')}"


def assert_answers(agent, cases):
    assert [(call, objection(agent.propose(call))) for call, _ in cases] == cases


TODO, GUARDED = "deny no-todo", "deny guarded"
SITUATIONS = {
    "a write": [(write("a.py", "# TODO"), TODO), (write("new/deep/c.py", "# TODO"), TODO), (write("c.py", "x"), "")],
    "an edit": [
        (edit("a.py", "1", "1  # TODO"), TODO),
        (edit("a.py", "1", "3"), ""),
        (edit("halves.py", "_", "DO"), ""),
        (edit("halves.py", "_", "DO", replace_all=True), TODO),
        (edit("windows.py", "one\ntwo", "TODO"), TODO),
        (edit("a.py", "  one = 1 ", "TODO"), TODO),
        (edit("c.py", "", "TODO"), TODO),
    ],
    "an edit that does not fit": [(edit("a.py", "absent", "x"), ""), (edit("vault/key", "absent", "x"), GUARDED)],
    "several edits": [
        (multi_edit("a.py", ("1", "TO_"), ("_", "DO")), TODO),
        (multi_edit("a.py", ("1", "TODO"), ("TODO", "3")), ""),
    ],
    "a notebook edit": [
        (notebook("TODO", cell_id="c"), TODO),
        (notebook("TODO", cell_id="cell-0", edit_mode="insert", cell_type="markdown"), TODO),
        (notebook("TODO", edit_mode="insert"), TODO),
        (notebook("TODO", cell_id="c", edit_mode="delete"), ""),
        (notebook("x = 1", cell_id="c"), ""),
    ],
    "a patch": [
        (patch("*** Add File: c.py\n+# TODO"), TODO),
        (patch("*** Update File: a.py\n@@ one = 1\n-two = 2\n+# TODO\n*** End of File"), TODO),
        (patch("*** Update File: a.py\n one = 1\n+three = 3"), ""),
        (patch("*** Add File: c.py\n+x\n*** Delete File: vault/key"), GUARDED),
        (patch("*** Update File: a.py\n*** Move to: vault/a.py\n@@\n-one = 1\n+one = 3"), GUARDED),
        (bash("apply_patch <<'E'\n*** Begin Patch\n*** Add File: c.py\n+TODO\n*** End Patch\nE"), TODO),
    ],
    "a finding from before": [
        (edit("old.py", "x = 1", "x = 2"), ""),
        (write("old.py", "x = 1\n\n# TODO\n"), ""),
        (edit("old.py", "x = 1", "# TODO"), TODO),
        (bash("mv old.py new.py"), ""),
        (patch("*** Update File: old.py\n*** Move to: new.py\n@@\n-x = 1\n+x = 2"), ""),
        (bash("cp old.py new.py"), TODO),
    ],
    "a quoted sentence": [
        (edit("rules.md", "closed", "open"), "ask quoted-sentences-need-a-person"),
        (bash("rm rules.md"), "ask quoted-sentences-need-a-person"),
        (edit("rules.md", "vault\nis", "vault is"), ""),
        (edit("rules.md", "# Rules", "# Our rules"), ""),
    ],
    "the policy and its hooks": [
        (write(".repolaw/rules/rules.yaml"), "ask policy-changes-need-a-person"),
        (write(".claude/settings.local.json", "{}"), "ask hook-changes-need-a-person"),
        (bash("cd src && repolaw install claude --remove"), "ask hook-changes-need-a-person"),
        (bash("repolaw -C src baseline --add"), "ask policy-changes-need-a-person"),
        (bash("repolaw instruct allow write vault/key"), "deny no-self-instruction"),
    ],
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_result_is_judged_and_the_disk_is_untouched(project, situation):
    assert_answers(Agent(project.root), SITUATIONS[situation])
    assert project.git("status", "--porcelain") == ""


def test_a_path_resolves_however_it_is_spelt(project):
    spellings = ("../vault/key", "./../src/../vault/new", f"{project.root}//vault/key", "~/../repo/vault/key")
    cases = [*((write(path), GUARDED) for path in spellings), (write("vault/key"), ""), (write("../../vault/key"), "")]
    assert_answers(Agent(project.root / "src"), cases)


def test_a_link_is_judged_under_both_names(project):
    links = {"door": "vault", "spare": "vault/key", "loose": "vault/new", "vault/out": "../a.py", "src/in": "../vault"}
    for name, goal in links.items():
        (project.root / name).symlink_to(goal)
    paths = ("door/key", "door/new", "spare", "loose", "vault/out", "src/in/../vault/key")
    assert_answers(Agent(project.root), [*((write(path), GUARDED) for path in paths), (bash("rm spare door"), "")])


def test_a_root_reached_through_a_link(project, tmp_path):
    (link := tmp_path / "link").symlink_to(project.root)
    cases = [(write(link / "vault/key"), GUARDED), (bash("rm -r vault"), GUARDED), (edit("a.py", "1", "TODO"), TODO)]
    assert_answers(Agent(link), [*cases, (edit(link / "old.py", "1", "2"), ""), (bash("mv old.py new.py"), "")])


def test_from_outside_the_root_its_files_are_still_guarded(project, tmp_path):
    calls = (write(project.root / "vault/key"), bash("cd repo && rm vault/key"), bash("rm -rf repo"))
    assert_answers(Agent(tmp_path), [*((call, GUARDED) for call in calls), (write("vault/key"), "")])


def test_a_nested_root_has_its_own_policy(project):
    Repo(project.root / "inner").policy("- {id: inner-rule, forbid: write, target: ['*.txt']}")
    cases = [(write("inner/a.txt"), "deny inner-rule"), (write("inner/a.py", "TODO"), ""), (write("a.txt"), "")]
    assert_answers(
        Agent(project.root), [*cases, (patch("*** Add File: inner/a\n+x\n*** Delete File: vault/key"), GUARDED)]
    )


def test_under_a_suspended_policy_an_agent_reads_and_runs_and_asks_before_a_change(project):
    project.write({"rules.md": "The vault is open.\n"})
    free = (read("a.py"), bash("cat a.py | wc -l && make test"), ("Glob", {"pattern": "*"}))
    changes = (write("c.py"), bash("rm a.py"), bash("git commit -am x"), bash("git branch topic"))
    assert_answers(Agent(project.root), [*((call, "") for call in free), *((call, "ask guarded") for call in changes)])


def test_a_person_s_instruction_lets_one_write_through(project):
    project.run("instruct", "allow", "write", "vault/key")
    assert_answers(Agent(project.root), [(write("vault/key"), ""), (write("vault/other"), GUARDED)])


def test_passing_over_unmoved_rules_changes_no_answer(repo):
    rules = """
        - {id: no-os, forbid: import, target: 'pkg:os'}
        - {id: no-bad, forbid: keep, when: 'text.matches(target, bad)'}
        - {id: no-marks, forbid: keep, when: file.generated(target)}
    """
    lines = ["import os", "import a", "import b", "x = 'bad'", "y = 1", "# @generated", "import 'oops"]
    chance, agent, seen = random.Random(2), Agent(repo.root), set()
    repo.policy(rules, "use: codebase")
    for _ in range(40):
        old = chance.sample(lines, 3)
        new = "\n".join(chance.choice([old[::-1], [*old, chance.choice(lines)], [chance.choice(lines), *old[1:]]]))
        repo.write({"a.py": "\n".join(old), "b.py": chance.choice(lines)})
        seen.add(verdict := repo.load().why("write", "a.py", content=new).verdict)
        decision = agent.propose(write(repo.root / "a.py", new)).decision
        assert decision == {"permitted": "", "forbidden": "deny", "undetermined": "ask"}[verdict], (old, new)
    assert len(seen) == 3
