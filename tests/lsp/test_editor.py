"""A real language client types, and the real server answers."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import Repo, environment
from editing import Client
from lsprotocol.types import DiagnosticSeverity

from repolaw.lsp.judge import Judge
from repolaw.system import processes

RULES = ".repolaw/rules/rules.yaml"
PROJECT = ".repolaw/project.yaml"
NO_SQLITE = """\
- id: no-sqlite
  forbid: import
  target: ["pkg:sqlite3"]
  when: ['path.matches(file, "app/")']
  message: ${file} talks to the database
  remedy: Go through the store.
  source: {file: GUIDE.md, quote: Only the store talks to the database.}
"""
GUIDE = "# Guide\n\nOnly the store talks to the database.\n"


@pytest.fixture
def client(repo):
    repo.policy(NO_SQLITE).commit({"GUIDE.md": GUIDE, "app/web.py": "import os\n"})
    with Client(repo.root) as client:
        yield client


def test_a_finding_comes_and_goes_with_unsaved_text(client, repo):
    client.open("app/web.py")
    assert client.diagnostics("app/web.py") == []

    client.type("app/web.py", "import os\nimport json, sqlite3  # quick\n")
    [found] = client.diagnostics("app/web.py")
    assert found.code == "no-sqlite"
    assert found.severity == DiagnosticSeverity.Error
    assert found.message == "app/web.py talks to the database\nfix: Go through the store."
    assert found.range.start.line == 1
    assert client.underlined("app/web.py", found) == "sqlite3"
    assert found.code_description.href == client.uri("GUIDE.md") + "#L3"
    places = [(each.location.uri, each.location.range.start.line) for each in found.related_information]
    assert places == [(client.uri("GUIDE.md"), 2), (client.uri(RULES), 0)]
    assert repo.run("check").returncode == 0

    client.type("app/web.py", "import os\nimport json\n")
    assert client.diagnostics("app/web.py") == []


def test_each_match_is_underlined_exactly(client, repo):
    rules = r"""
    - {id: text, forbid: keep, when: ['text.matches(target, "\bfoo\b")']}
    - {id: code, forbid: keep, when: ['code.matches(target, "eval($$$)")']}
    - {id: call, forbid: keep, when: ['code.calls(target, "os.system")']}
    - {id: name, forbid: keep, when: ['code.defines(target, "main")']}
    - {id: data, forbid: keep, target: ["*.yml"], when: ['data.value(target, "image", "latest")']}
    - {id: import, forbid: import, target: ["pkg:lodash", "pkg:unsafe"]}
    """
    repo.policy(rules)
    samples = {
        "a é.txt": ("\f\n😀 foobar foo, foo\r\n", [(1, 10, "foo"), (1, 15, "foo")]),
        "b.py": ("x = '😀'; eval(\n  x)\n", [(0, 10, "eval(\n  x)")]),
        "c.py": ("from os import system as run\nprerun = run('ls')\n", [(1, 9, "run")]),
        "d.py": ("def main(domain): pass\n", [(0, 4, "main")]),
        "e.yml": ("image: latest\n", [(0, 7, "latest")]),
        "f.ts": ("import _ from 'lodash';\n", [(0, 15, "lodash")]),
        "g.go": ('package g\n\nimport (\n\t"fmt"\n\t"unsafe"\n)\n', [(4, 2, "unsafe")]),
        "h.vue": ('<template>\n  <a @click="eval(x)" />\n</template>\n', [(1, 13, "eval(x)")]),
    }
    for path, (text, expected) in samples.items():
        client.open(path, "")
        client.type(path, text)
        found = client.diagnostics(path, until=bool)
        shown = [(each.range.start.line, each.range.start.character, client.underlined(path, each)) for each in found]
        assert sorted(shown) == expected, path


def test_a_baselined_finding_is_quiet_and_says_so_on_hovering(client, repo):
    repo.commit({"app/old.py": "import sqlite3\n"})
    repo.run("baseline")
    client.open("app/old.py")
    assert client.diagnostics("app/old.py") == []
    assert "`no-sqlite` (forbid): excused by baseline" in client.hover("app/old.py", 0, 9)

    client.type("app/old.py", "import sqlite3\nimport sqlite3.dbapi2\n")
    [found] = client.diagnostics("app/old.py")
    assert found.range.start.line == 1


def test_hovering_shows_the_circle(client):
    client.open("app/new.py", "import sqlite3\nimport os\n")
    client.sees("app/new.py", "no-sqlite")
    assert client.hover("app/new.py", 0, 9).split("\n\n") == [
        "**repolaw** on import pkg:sqlite3 in app/new.py",
        "`no-sqlite` (forbid): applied",
        "> Only the store talks to the database. (GUIDE.md:3)",
        "`allowed-by-default` (permit, default): overruled by no-sqlite",
    ]
    assert client.hover("app/new.py", 1, 8) is None


def test_gaps_show_as_gaps(client, repo):
    repo.policy(NO_SQLITE, "use: [codebase]\nadjust: {code-has-tests: {status: deprecated}}")
    client.open("app/store.rb", "require 'sqlite3'\n")
    gap = next(each for each in client.diagnostics("app/store.rb") if each.code == "no-sqlite")
    assert gap.severity == DiagnosticSeverity.Warning
    assert gap.message.startswith("Not checked: ")

    client.open("tool.ts", "let a;\n\nimport '~/db';\n")
    [counted] = client.sees("tool.ts", "no-cycles")
    assert counted.severity == DiagnosticSeverity.Information
    assert counted.message.startswith("Not checked: ")
    assert counted.range.start.line == 2

    client.save(client.apply(client.actions("app/store.rb", 0)["Add"]))
    assert "only: gaps" in client.texts[PROJECT]
    client.diagnostics("app/store.rb", lambda found: "no-sqlite" not in [each.code for each in found])


def test_unsaved_text_in_one_file_closes_a_cycle_in_another(client, repo):
    repo.policy("", "use: [codebase]\nadjust: {code-has-tests: {status: deprecated}}")
    repo.commit({"a.py": "import b\n", "b.py": ""})
    client.open("a.py")
    client.open("b.py")
    client.sees("a.py")
    client.type("b.py", "import a\n")
    [found] = client.sees("a.py", "no-cycles")
    assert client.uri("b.py") in [each.location.uri for each in found.related_information]
    client.close("b.py")
    client.sees("a.py")
    client.sees("b.py")


def test_rules_about_an_edit(client, repo):
    project = """
    use: [codebase]
    tables: {approved_dependency: ["pkg:requests"]}
    adjust: {code-has-tests: {status: deprecated}}
    """
    generated = "# Code generated by protoc. DO NOT EDIT.\n"
    repo.policy("", project).commit({"api.py": generated, "requirements.txt": "flask\n"})
    client.open("api.py")
    assert client.diagnostics("api.py") == []
    client.type("api.py", generated + "x = 1\n")
    client.sees("api.py", "generated-files")

    client.open("requirements.txt")
    client.type("requirements.txt", "flask\nleftpad==1\n")
    client.save("requirements.txt")
    [found] = client.sees("requirements.txt", "approved-dependencies")
    assert found.message.startswith("Needs approval: ")
    assert client.underlined("requirements.txt", found) == "leftpad"
    repo.commit()
    client.sees("requirements.txt")


def test_a_rule_about_an_edit_sees_the_whole_uncommitted_change(client, repo):
    repo.policy("""[{id: log, forbid: write, target: [app/], unless: ['changed("news/")']}]""").commit()
    client.open("app/web.py")
    client.type("app/web.py", "import re\n")
    client.sees("app/web.py", "log")
    repo.write({"news/1.md": "Faster."})
    client.type("app/web.py", "import re\n\n")
    assert client.diagnostics("app/web.py") == []


def test_what_check_would_not_judge_is_left_alone(client, repo):
    repo.policy(NO_SQLITE, "ignore: [app/old/]").write({".gitignore": "app/build/\n"})
    for path in ("app/old/a.py", "app/build/a.py"):
        client.open(path, "import sqlite3\n")
        assert client.diagnostics(path) == []


def test_a_waiver_is_offered_only_for_a_waivable_rule(client, repo):
    client.open("app/web.py", "def f():\n    import sqlite3\n")
    client.sees("app/web.py", "no-sqlite")
    assert list(client.actions("app/web.py", 1)) == ["Add"]
    assert client.actions("app/web.py", 0) == {}

    client.open(PROJECT, "waivable: [no-sqlite]\n")
    client.type("app/web.py", client.texts["app/web.py"])
    client.sees("app/web.py", "no-sqlite")
    client.apply(client.actions("app/web.py", 1)["Waive"])
    assert client.texts["app/web.py"].split("\n")[1] == "    # repolaw: allow no-sqlite -- TODO: say why"
    assert client.diagnostics("app/web.py") == []

    client.type("app/web.py", "# repolaw: allow no-sqlite -- old\nimport os\n")
    [idle] = client.diagnostics("app/web.py")
    assert "excuses nothing" in idle.message


def test_an_exception_makes_the_check_pass(client, repo):
    repo.write({PROJECT: None, "app/web.py": "import sqlite3\n"})
    client.open("app/web.py")
    client.sees("app/web.py", "no-sqlite")
    client.save(client.apply(client.actions("app/web.py", 0)["Add"]))
    client.sees("app/web.py")
    assert "1 excused" in repo.run("check").stdout


def test_a_strict_rule_has_no_code_action(client, repo):
    repo.policy(NO_SQLITE + "  strength: strict\n")
    client.open("app/web.py", "import sqlite3\n")
    client.sees("app/web.py", "no-sqlite")
    assert client.actions("app/web.py", 0) == {}


def test_load_errors_and_lint_faults_show_in_place(client):
    client.open(RULES)
    client.type(RULES, NO_SQLITE.replace("path.matches", "path.matchs"))
    [error] = client.diagnostics(RULES, until=bool)
    assert error.severity == DiagnosticSeverity.Error
    assert client.underlined(RULES, error) == "path.matchs"
    assert "did you mean `path.matches`?" in error.message

    client.type(RULES, NO_SQLITE + "- {id: anything-goes, permit: import}\n")
    [fault] = client.sees(RULES, "anything-goes")
    assert fault.severity == DiagnosticSeverity.Warning
    assert fault.range.start.line == 7
    assert "neither overrides the other" in fault.message

    client.type(RULES, NO_SQLITE)
    client.sees(RULES)


def test_it_follows_the_policy_on_the_disk_and_survives_a_broken_one(client, repo):
    client.open("app/web.py", "import sqlite3\nimport os\n")
    client.sees("app/web.py", "no-sqlite")

    repo.write({".repolaw/rules/more.yaml": "- {id: no-os, forbid: imprt, target: ['pkg:os']}"})
    notice = next(each for each in client.sees("app/web.py", "no-sqlite", "") if not each.code)
    assert notice.message.startswith("The policy does not load. This file is checked by its last version that did.")
    [error] = client.diagnostics(".repolaw/rules/more.yaml")
    assert "`imprt`" in error.message

    repo.write({".repolaw/rules/more.yaml": "- {id: no-os, forbid: import, target: ['pkg:os']}"})
    client.sees("app/web.py", "no-sqlite", "no-os")
    client.sees(".repolaw/rules/more.yaml")

    shutil.rmtree(repo.root / ".repolaw")
    client.sees("app/web.py")
    repo.policy("- {id: [")
    [notice] = client.sees("app/web.py", "")
    assert notice.message.startswith("The policy does not load. This file is not checked.")


def test_a_sentence_that_is_being_deleted_suspends_the_policy(client):
    client.open("GUIDE.md")
    client.type("GUIDE.md", "# Guide\n")
    [found] = client.sees("GUIDE.md", "no-sqlite")
    assert found.message.startswith("The policy is suspended: GUIDE.md does not say")


def test_each_file_is_judged_by_its_own_root(client, repo):
    Repo(repo.root.parent / "other").policy("- {id: no-os, forbid: import, target: ['pkg:os']}")
    team = {"app/pay/.repolaw/rules/r.yaml": "- {id: no-re, forbid: import, target: ['pkg:re']}"}
    repo.policy(NO_SQLITE, "include: [app/pay]").write(team)
    for path in ("app/a.py", "app/pay/a.py", "../other/a.py", "../nowhere/a.py"):
        client.open(path, "import os, re, sqlite3\n")
    client.sees("app/a.py", "no-sqlite")
    client.sees("app/pay/a.py", "no-sqlite", "app/pay/no-re")
    client.sees("../other/a.py", "no-os")
    assert client.uri("../nowhere/a.py") not in client.published
    assert client.hover("../nowhere/a.py", 0, 8) is None


def test_a_finding_that_points_into_another_file_shows_in_the_one_that_fails(client, repo):
    repo.policy("""[{id: internal, forbid: import, when: ['text.matches(target, "@internal")']}]""")
    repo.commit({"a.py": "\nimport lib\n", "lib.py": "\n\n# @internal\n"})
    client.open("a.py")
    [found] = client.diagnostics("a.py")
    assert client.underlined("a.py", found) == "lib"
    match = found.related_information[0].location
    assert (match.uri, match.range.start.line) == (client.uri("lib.py"), 2)


def test_a_suspended_policy_shows_in_every_file(client, repo):
    repo.write({"GUIDE.md": "# Guide\n"})
    client.open("app/web.py")
    [notice] = client.diagnostics("app/web.py")
    assert notice.message.startswith("The policy is suspended: GUIDE.md does not say")


def test_a_file_that_no_rule_covers_says_so(client, repo):
    repo.policy("", "adjust: {allowed-by-default: {status: deprecated}}")
    client.open("app/new.py", "")
    [found] = client.diagnostics("app/new.py")
    assert found.message == "No rule covers keep app/new.py"


def test_a_link_is_judged_under_both_its_names(client, repo):
    repo.policy(NO_SQLITE + "- {id: no-copy, forbid: keep, target: [copy.py]}\n")
    (repo.root / "copy.py").symlink_to("app/web.py")
    client.open("copy.py")
    client.sees("copy.py", "no-copy")
    client.type("copy.py", "import sqlite3\n")
    client.sees("copy.py", "no-copy", "no-sqlite")
    client.close("copy.py")
    client.sees("copy.py")


def test_a_file_whose_root_cannot_be_told_says_so_until_it_can(client, repo):
    repo.write({PROJECT: None, "app/pay/.repolaw/project.yaml": ""})
    (repo.root / PROJECT).symlink_to(repo.root.parent / "elsewhere.yaml")
    client.open("app/pay/a.py", "import sqlite3\n")
    [notice] = client.diagnostics("app/pay/a.py")
    assert notice.message.startswith("This file is not checked: .repolaw/project.yaml")

    repo.write({PROJECT: None}).write({PROJECT: "include: [app/pay]"})
    client.sees("app/pay/a.py", "no-sqlite")


def test_an_address_may_name_this_machine(client, repo):
    client.uri = lambda path: f"file://localhost{repo.root}/{path}"
    client.open("app/web.py", "import sqlite3\n")
    client.sees("app/web.py", "no-sqlite")


def test_a_change_to_a_file_that_is_not_open_is_followed(client, repo):
    repo.policy("""[{id: guide, forbid: keep, target: [app/], unless: ['path.exists("GUIDE.md")']}]""")
    client.open("app/web.py")
    client.sees("app/web.py")
    assert client.watched == ["**/*"]
    client.delete("GUIDE.md")
    client.sees("app/web.py", "guide")


def test_the_policy_is_followed_after_a_first_check_that_failed(client, repo):
    index = (repo.root / ".git/index").read_bytes()
    repo.policy("[{id: big, forbid: repo, when: ['file.size(Any) > 999']}]").write({".git/index": b"broken"})
    client.open("app/web.py", "import sqlite3\n")
    [notice] = client.diagnostics("app/web.py")
    assert notice.message.startswith("This file is not checked: ")

    repo.write({".git/index": index}).policy(NO_SQLITE)
    client.sees("app/web.py", "no-sqlite")


def test_facts_groups_and_templates_complete(client, repo):
    repo.policy("", "groups: {layer: {web: [app/], store: [store/]}}")
    client.open(RULES)
    facts = client.complete(RULES, "- id: a\n  forbid: keep\n  when:\n    - not file.li|")
    assert "layer" in facts
    assert facts["file.lines"].detail == "file.lines(path) → number"
    assert facts["file.lines"].text_edit.range.start.character == len("    - not ")
    assert list(client.complete(RULES, '- id: a\n  when: ["layer(file, |)"]')) == ["web", "store"]
    assert "layer" in client.complete(RULES, "- id: a\n  when:\n  - is(new)\n  - |")
    assert "banned-import" in client.complete(RULES, "- id: a\n  like: ba|")
    assert "paths" in client.complete(RULES, "- id: a\n  like: never-edit\n  with: {|}")
    assert "import" in client.complete(RULES, "- {id: a, forbid: |}")
    assert "remedy" in client.complete(RULES, "- id: a\n  when: [is(new)]\n  |")
    client.open("app/web.py")
    assert client.complete("app/web.py", "when: |") == {}


def test_typing_leaves_nothing_in_the_cache(repo):
    repo.policy(NO_SQLITE).commit()
    judge = Judge(str(repo.root))
    for number in range(50):
        judge.check({"app/web.py": f"import module{number}\n"}, ["app/web.py"])
        judge.rest()
    assert not judge.memory.cache.get("imports")


def workers_of(client):
    running = processes.running(environment(client.root))
    return [id for id, process in running.items() if process.parent == client.process.pid]


def test_a_worker_that_dies_is_replaced(client):
    client.open("app/web.py")
    client.sees("app/web.py")
    [worker] = workers_of(client)
    os.kill(worker, signal.SIGSTOP)
    client.type("app/web.py", "import re\n")
    client.hover("app/web.py", 0, 0)  # by its answer, the server has taken up the edit
    os.kill(worker, signal.SIGKILL)
    client.diagnostics("app/web.py")
    client.type("app/web.py", "import sqlite3\n")
    client.sees("app/web.py", "no-sqlite")


def test_the_workers_end_with_a_server_that_is_killed(client):
    client.open("app/web.py")
    client.sees("app/web.py")
    assert len(workers_of(client)) == 1
    client.process.kill()
    client._run(client.process.wait)  # the workers hold its pipes, so this waits for them too


def test_without_the_extra_it_says_how_to_install_it():
    program = "import sys; sys.modules['pygls'] = None; from repolaw.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "lsp"], capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[lsp]"' in done.stderr
