"""`baseline`: today's findings are excused, and the file only shrinks."""

import pytest
from conftest import Repo, outcomes

from repolaw.adoption import baselining
from repolaw.model import limits
from repolaw.model.errors import RepolawError

BASELINE = ".repolaw/baseline.yaml"
NO_DB = "- {id: no-db, forbid: import, target: 'pkg:db'}"
NO_TODO = """- {id: no-todo, forbid: keep, when: ["text.matches(target, '^TODO.*')"]}"""


def written(repo, add=False):
    return baselining.write(repo.workspace(), add)


@pytest.fixture
def old(repo):
    assert written(repo.policy(NO_DB).write({"b.py": "import db", "a.py": "import db"})).added == 2
    return repo


def test_it_is_sorted_and_excuses_a_finding_that_moves(old):
    assert (old.root / BASELINE).read_text().splitlines()[-3:] == [
        "  no-db:",
        "    - {path: a.py, target: pkg:db}",
        "    - {path: b.py, target: pkg:db}",
    ]
    report = old.write({"a.py": "\n\nimport db"}).load().check()
    assert report.verdict == "permitted"
    assert outcomes(report) == {"no-db": "excused"}


def test_it_only_shrinks_unless_told_to_add(old):
    assert written(old.write({"a.py": "", "c.py": "import db"})) == (1, 0, 1, 1, [], 0)
    assert old.load().check().verdict == "forbidden"
    assert "2 findings: 1 added, 0 dropped" in old.run("baseline", "--add").stdout
    assert old.load().check().verdict == "permitted"


def test_an_emptied_baseline_does_not_grow_again(old):
    assert written(old.write({"a.py": "", "b.py": ""})).kept == 0
    assert written(old.write({"a.py": "import db"})) == (0, 0, 0, 1, [], 0)


def test_check_reports_a_stale_entry_and_never_writes(old):
    before = (old.root / BASELINE).read_bytes()
    done = old.write({"a.py": ""}).run("check")
    assert done.returncode == 0
    assert "a.py no longer matches" in done.stdout
    assert (old.root / BASELINE).read_bytes() == before


def test_one_more_of_the_same_finding_fails(repo):
    written(repo.policy(NO_TODO).write({"a.txt": "TODO\nTODO\n"}))
    assert repo.load().check().verdict == "permitted"
    assert repo.write({"a.txt": "TODO\n" * 3}).load().check().verdict == "forbidden"


def test_a_strict_finding_is_refused(repo):
    done = repo.policy(NO_DB.replace("}", ", strength: strict}")).write({"a.py": "import db"}).run("baseline")
    assert done.returncode == 1
    assert "a.py: no-db is strict" in done.stdout
    assert repo.load().check().verdict == "forbidden"


def test_a_finding_about_the_whole_repository(repo):
    assert written(repo.policy("- {id: a, forbid: repo, unless: [\"path.exists('/LICENSE')\"]}")).kept == 1
    assert repo.load().check().verdict == "permitted"


@pytest.mark.parametrize(
    "name", ["null", "1.50", "a: b, #c", "[id]/*", "\"'\\", "a\nb", "é😀\x85\u2028", " a ", "caf\udce9"]
)
def test_an_odd_name_reads_back(repo, name):
    repo.policy(NO_TODO).write({name: f"TODO {name}".encode(errors="surrogateescape")})
    assert written(repo).kept == 1
    report = repo.load().check()
    assert report.verdict == "permitted"
    assert report.coverage.unused == ()


BODY = "".join(f"line{number} = {number}\n" for number in range(20))
NO_PRINT = """- {id: no-print, forbid: keep, when: ["code.matches(target, 'print($$$)')"]}"""
NO_DEBUG = """- {id: no-debug, forbid: keep, target: ['*.yaml'], when: ["data.key(target, '**', debug)"]}"""


def verdict(repo, **question):
    return repo.load().check(**question).verdict


def test_it_follows_a_file_through_renames_committed_or_not(repo):
    written(repo.policy(NO_DB).write({"a.py": f"import db\n{BODY}"}))
    repo.commit()
    repo.commit({"a.py": None, "b.py": f"import db\n{BODY}one = 1\n"})
    repo.commit({"b.py": "import db\nrewritten = 1\n"})
    repo.commit({"b.py": None, "c/d.py": "import db\nrewritten = 1\n"})
    assert verdict(repo) == "permitted"
    repo.write({"c/d.py": None, "e.py": "import db\nrewritten = 1\n"})
    assert verdict(repo) == "permitted"
    assert written(repo)[:4] == (1, 0, 0, 0)
    assert "path: e.py" in (repo.root / BASELINE).read_text()


def test_it_follows_a_copy_and_a_later_deletion(repo):
    written(repo.policy(NO_DB).write({"a.py": f"import db\n{BODY}"}))
    repo.commit()
    repo.commit({"b.py": f"import db\n{BODY}"})
    repo.commit({"a.py": None})
    assert verdict(repo) == "permitted"


def test_a_shallow_clone_says_that_it_cannot_follow_and_drops_nothing(repo, tmp_path):
    written(repo.policy(NO_DB).write({"a.py": "import db"}))
    repo.commit()
    repo.commit({"a.py": None, "b.py": "import db"})
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert "a.py is gone, and a shallow clone cannot tell" in clone.run("check").stdout
    assert written(clone).dropped == 0


def test_it_follows_what_is_imported_too(repo):
    rules = "- {id: r, forbid: import, target: [top/]}"
    written(repo.policy(rules).write({"top/a.py": BODY, "b.py": "import top.a"}))
    repo.commit()
    repo.commit({"top/a.py": None, "top/z.py": BODY, "b.py": "import top.z"})
    assert verdict(repo) == "permitted"


def test_a_deleted_file_s_entry_excuses_no_other(repo):
    written(repo.policy(NO_DB).write({"a.py": f"import db\n{BODY}"}))
    repo.commit()
    repo.commit({"a.py": None, "b.py": "import db\n"})
    assert verdict(repo) == "forbidden"


@pytest.mark.parametrize(("strength", "expected"), [("defeasible", "permitted"), ("strict", "forbidden")])
def test_reformatted_code_is_the_same_finding_unless_the_rule_is_strict(repo, strength, expected):
    repo.policy(NO_PRINT.replace("keep,", f"keep, strength: {strength},")).commit({"a.py": "print('a')"})
    repo.write({"a.py": 'print(\n    "a",\n)'}).git("add", "-A")
    assert verdict(repo, staged=True) == expected


def test_one_more_call_is_found_on_its_own_line(repo):
    written(repo.policy(NO_PRINT).write({"a.py": "print(1)\n"}))
    repo.commit()
    repo.write({"a.py": "print(2)\nprint(1)\n"}).git("add", "-A")
    assert repo.run("check", "--staged").stdout.startswith("a.py:1  forbidden  no-print")
    assert verdict(repo) == "forbidden"


def test_a_gap_is_excused_until_its_file_is_touched(repo):
    written(repo.policy(NO_DEBUG).write({"a.yaml": "a: [1\n"}))
    assert verdict(repo) == "permitted"
    assert verdict(repo.write({"a.yaml": "a: [1\r\n"})) == "permitted"
    assert verdict(repo.write({"a.yaml": "debug: true\na: [1\n"})) == "undetermined"
    written(repo)
    assert verdict(repo) == "undetermined"
    assert written(repo, add=True).kept == 1
    assert verdict(repo) == "permitted"


def test_a_gap_behind_a_finding_is_taken_in_with_it(repo):
    rules = """- {id: r, forbid: keep, when: ["code.matches(target, '$A.unwrap()')"]}"""
    assert written(repo.policy(rules).write({"a.rs": "fn f() { a.unwrap(); dbg!(b.unwrap()); }"})).kept == 2
    assert verdict(repo) == "permitted"


@pytest.mark.parametrize("add", [False, True])
@pytest.mark.parametrize(
    "blinding",
    [
        {"a.yaml": "debug: true\na: [1"},
        {"b.py": "from a import (x"},
        {".repolaw/project.yaml": "{use: codebase, ignore: [a.yaml]}"},
        {".repolaw/project.yaml": "{use: codebase, adjust: {no-cycles: {status: deprecated}}}"},
    ],
    ids=["broken data", "a broken file on the cycle", "ignored", "switched off"],
)
def test_an_entry_that_could_not_be_checked_stays(repo, blinding, add):
    files = {"a.yaml": "debug: true", "a.py": "import b", "b.py": "import a", ".repolaw/project.yaml": "use: codebase"}
    written(repo.policy(NO_DEBUG).write(files))
    assert repo.write(blinding).load().check().coverage.unused == ()
    assert written(repo, add).dropped == 0
    assert verdict(repo.write(files)) == "permitted"


def test_a_baseline_too_large_to_load_is_not_written(repo, monkeypatch):
    repo.policy(NO_TODO).write({f"{number}.txt": f"TODO {number}" for number in range(50)})
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(RepolawError, match="`no-todo` has 50 entries"):
        written(repo)
    assert not (repo.root / BASELINE).exists()
