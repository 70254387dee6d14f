"""A change answers for the untouched files in which it brings something about, however it reaches them."""

import shutil

import pytest
from conftest import Repo
from conversing import Agent

TODO = """{id: r, forbid: keep, when: ['text.matches(target, "TODO")']}"""


def staged(repo, files):
    repo.write(files).git("add", "-A")
    return repo.load().check(staged=True).verdict


@pytest.mark.parametrize(
    ("exemption", "setting"),
    [
        ("file.generated(target)", {".gitattributes": "a.py linguist-generated"}),
        ("file.vendored(target)", {".gitattributes": "a.py linguist-vendored"}),
        ("owner(target, bob)", {"CODEOWNERS": "* @bob"}),
    ],
)
def test_a_change_cannot_exempt_an_untouched_file_from_what_it_brings_about(repo, exemption, setting):
    repo.policy(f"{{id: r, forbid: [keep, write], target: [a.py], unless: [file.has_test(target), '{exemption}']}}")
    repo.commit({"a.py": "", "test_a.py": "", "CODEOWNERS": "* @al"})
    assert staged(repo, setting | {"test_a.py": None}) == "forbidden"


def test_a_file_that_loses_its_only_permit(repo):
    rules = """
        - {id: p, permit: keep, when: ['file.has_test(target) or file.is_test(target)']}
        - {id: q, permit: [repo, commit, write, delete, import]}
    """
    repo.policy(rules, "adjust: {allowed-by-default: {status: deprecated}}").commit({"a.py": "", "test_a.py": ""})
    assert staged(repo, {"test_a.py": None}) == "undetermined"


def test_a_file_that_an_exception_no_longer_names_by_its_package(repo):
    repo.policy(TODO, "exceptions: [{rule: r, file: 'pkg:legacy', reason: x}]")
    repo.commit({"lib/legacy/__init__.py": "", "lib/legacy/a.py": "# TODO"})
    assert staged(repo, {"lib/__init__.py": ""}) == "forbidden"


@pytest.mark.parametrize(
    ("link", "condition", "before", "after"),
    [
        ("CODEOWNERS", "not owner(target, _)", "* @a", "x @a"),
        (".gitattributes", "file.generated(target)", "", "a.py linguist-generated"),
        ("a.py", 'text.matches(target, "TODO")', "", "TODO"),
    ],
)
def test_a_file_that_is_read_through_a_link(repo, link, condition, before, after):
    repo.policy(f"{{id: r, forbid: keep, target: [a.py], when: ['{condition}']}}").write({"a.py": "", "b.md": before})
    (repo.root / link).unlink(missing_ok=True)
    (repo.root / link).symlink_to("b.md")
    repo.commit()
    assert staged(repo, {"b.md": after}) == "forbidden"


def test_an_ignored_file_has_nothing_to_inherit_at_the_hook(repo):
    repo.policy("{id: r, forbid: keep, target: [local.py]}").commit({".gitignore": "local.py", "local.py": "a = 1"})
    call = ("Write", {"file_path": str(repo.root / "local.py"), "content": "a = 2"})
    assert Agent(repo.root).propose(call).decision == "deny"


def test_a_warm_check_follows_git_as_it_goes(repo):
    repo.policy(TODO).write({"a.txt": "TODO", "k.txt": ""}).run("baseline")
    repo.commit()
    repo.commit({"a.txt": None, "b.txt": "TODO"})
    assert repo.load().check().verdict == "permitted"
    shutil.rmtree(repo.root / ".git")
    assert repo.load().check().verdict == "forbidden"


def test_a_warm_check_follows_git_as_it_comes(tmp_path):
    top = Repo(tmp_path / "top").write({".gitattributes": "s/a.py linguist-generated"})
    repo = Repo(top.root / "s").policy("{id: r, forbid: keep, when: [file.generated(target)]}").write({"a.py": ""})
    assert repo.load().check().verdict == "permitted"
    top.commit()
    assert repo.load().check().verdict == "forbidden"


def test_a_commit_in_a_range_is_read_without_listing_its_tree(repo, monkeypatch):
    rule = """{id: r, forbid: commit, when: [change.lines > 2, path.exists("docs"), 'text.added(F, "TODO")']}"""
    repo.policy(rule).commit({"docs/a.md": "", "b.txt": "1\n"})
    repo.git("switch", "-qc", "topic")
    for number in range(5):
        repo.commit({"b.txt": f"TODO {number}\n"})
    large = repo.commit({"b.txt": None, "c/d.txt": "TODO\n2\n3\n"})
    monkeypatch.setenv("GIT_TRACE", str(repo.root.parent / "trace"))
    report = repo.load().check(base="main")
    assert [ruling.action.target for ruling, bearing in report.bearings() if bearing.objects] == [large]
    assert (repo.root.parent / "trace").read_text().count("ls-tree -r") < 5
