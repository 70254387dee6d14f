"""`baseline`: today's findings are excused, and the file only shrinks."""

import pytest
from conftest import outcomes

from repolaw.api.adoption import baselining

BASELINE = ".repolaw/baseline.yaml"
NO_DB = "- {id: no-db, forbid: import, target: 'pkg:db'}"
NO_TODO = """- {id: no-todo, forbid: keep, when: ["text.matches(target, '^TODO.*')"]}"""


def written(repo, add=False):
    return baselining.write(repo.load(), add)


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
    assert (report.verdict, outcomes(report)) == ("permitted", {"no-db": "excused"})


def test_it_only_shrinks_unless_told_to_add(old):
    assert written(old.write({"a.py": "", "c.py": "import db"})) == (1, 0, 1, 1, [])
    assert old.load().check().verdict == "forbidden"
    assert "2 findings: 1 added, 0 dropped" in old.run("baseline", "--add").stdout
    assert old.load().check().verdict == "permitted"


def test_an_emptied_baseline_does_not_grow_again(old):
    assert written(old.write({"a.py": "", "b.py": ""})).kept == 0
    assert written(old.write({"a.py": "import db"})) == (0, 0, 0, 1, [])


def test_check_reports_a_stale_entry_and_never_writes(old):
    before = (old.root / BASELINE).read_bytes()
    done = old.write({"a.py": ""}).run("check")
    assert (done.returncode, "a.py no longer matches" in done.stdout) == (0, True)
    assert (old.root / BASELINE).read_bytes() == before


def test_one_more_of_the_same_finding_fails(repo):
    written(repo.policy(NO_TODO).write({"a.txt": "TODO\nTODO\n"}))
    assert repo.load().check().verdict == "permitted"
    assert repo.write({"a.txt": "TODO\n" * 3}).load().check().verdict == "forbidden"


def test_a_strict_finding_is_refused(repo):
    done = repo.policy(NO_DB.replace("}", ", strength: strict}")).write({"a.py": "import db"}).run("baseline")
    assert (done.returncode, "a.py: no-db is strict" in done.stdout) == (1, True)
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
    assert (report.verdict, report.coverage.unused) == ("permitted", ())
