"""`check --staged`."""

import os
import random

import pytest
from conftest import Repo, outcomes

from repolaw.actions.files import keeps
from repolaw.evaluate import affected

NO_DB = "- {id: no-db, forbid: import, target: ['pkg:db']}\n"
NO_TODO = "- {id: no-todo, forbid: keep, when: ['text.matches(target, \"TODO\")']}\n"
LOCKED = "- {id: locked, forbid: [write, delete], target: [secret/]}\n"
CHAIN = "- {id: chain, forbid: keep, target: [top/], when: ['imports.reach(target, low)']}\n"
LOW = "groups: {low: [low/, 'pkg:db']}\n"
BODY = "".join(f"line{number} = {number}\n" for number in range(20))


def staged(repo, files=None, **options):
    repo.write(files or {}).git("add", "-A")
    return repo.load().check(staged=True, **options)


def standing(report):
    return {
        (bearing.rule, match.path)
        for _, bearing in report.bearings()
        for match in bearing.matches
        if bearing.verb != "permit" and bearing.outcome != "excused"
    }


@pytest.mark.parametrize(("index", "tree", "verdict"), [("import db", "", "forbidden"), ("", "import db", "permitted")])
def test_the_index_is_judged_and_nothing_is_touched(repo, index, tree, verdict):
    repo.policy(NO_DB).commit()
    repo.write({"a.py": index}).git("add", "a.py")
    repo.write({"a.py": tree, "untracked.py": "import db"})
    before = (repo.root / ".git/index").read_bytes()
    assert repo.load().check(staged=True).verdict == verdict
    assert (repo.root / ".git/index").read_bytes() == before
    assert (repo.root / "a.py").read_text() == tree


def test_the_first_commit_inherits_nothing(repo):
    repo.policy(NO_DB).git("init", "-q")
    assert standing(staged(repo, {"a.py": "import db"})) == {("no-db", "a.py")}


def test_outside_git_is_an_error(repo):
    done = repo.run("check", "--staged")
    assert done.returncode == 2
    assert "not in a git repository" in done.stderr


@pytest.mark.parametrize("files", [{"secret/k": None}, {"secret/k": None, "k": BODY}], ids=["deleted", "moved out"])
def test_a_protected_file_cannot_leave(repo, files):
    repo.policy(LOCKED).commit({"secret/k": BODY})
    assert standing(staged(repo, files)) == {("locked", "secret/k")}


def test_odd_names_are_themselves(repo):
    names = ["é.py", "[id].py", "-x.py", "a b\n.py", ":(top)c.py", os.fsdecode(b"caf\xe9.py")]
    repo.policy(NO_DB).commit({"i.py": ""})
    assert standing(staged(repo, dict.fromkeys(names, "import db"))) == {("no-db", name) for name in names}


def test_a_submodule_and_a_dangling_link_do_not_stop_the_rest(repo):
    commit = repo.policy(NO_TODO).commit()
    (repo.root / "link.txt").symlink_to("nowhere")
    repo.write({"a.txt": "TODO"}).git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    report = repo.load().check(staged=True)
    assert standing(report) == {("no-todo", "a.txt")}
    assert "link.txt" in [note.path for note in report.coverage.unread]


def test_a_root_in_a_subfolder_sees_only_what_is_below_it(tmp_path):
    top, root = Repo(tmp_path / "top"), Repo(tmp_path / "top/svc").policy(NO_DB)
    top.commit()
    top.write({"a.py": "import db", "svc/b.py": "import db"}).git("add", "-A")
    assert standing(root.load().check(staged=True)) == {("no-db", "b.py")}


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        pytest.param({"a.py": f"{BODY}# TODO\nimport db\n"}, "permitted", id="other lines"),
        pytest.param({"a.py": None, "b.py": f"import db\n# TODO\n{BODY}"}, "permitted", id="renamed"),
        pytest.param({"a.py": f"import db\n# TODO\n{BODY}# TODO\n"}, "forbidden", id="one more match"),
        pytest.param({"a.py": f"import db\n# TODO\n{BODY}import db\n"}, "forbidden", id="one more import"),
        pytest.param({"a.py": None, "b.py": f"# TODO\n# TODO\n{BODY}"}, "forbidden", id="renamed with one more"),
        pytest.param({"b.py": f"import db\n# TODO\n{BODY}"}, "forbidden", id="copied"),
    ],
)
def test_findings_are_inherited_by_count(repo, files, verdict):
    repo.policy(NO_DB + NO_TODO).commit({"a.py": f"import db\n# TODO\n{BODY}"})
    assert staged(repo, files).verdict == verdict


@pytest.mark.parametrize(
    ("before", "files", "found"),
    [
        pytest.param(
            {"a.py": "", "test_a.py": ""}, {"test_a.py": None}, ("code-has-tests", "a.py"), id="a deleted test"
        ),
        pytest.param({"top/a.py": "import b", "b.py": ""}, {"b.py": "import db"}, ("chain", "top/a.py"), id="a chain"),
        pytest.param({"a.py": "import b", "b.py": ""}, {"b.py": "import a"}, ("no-cycles", "a.py"), id="a cycle"),
        pytest.param({"a.ts": "import './b'"}, {"b/index.ts": ""}, ("no-index", "a.ts"), id="resolves anew"),
        pytest.param({"a.ts": "import './b'"}, {"b/c.txt": ""}, ("no-index", "a.ts"), id="becomes a folder"),
        pytest.param({"x/p/a.py": ""}, {"x/p/__init__.py": ""}, ("no-p", "x/p/a.py"), id="becomes a package"),
    ],
)
def test_a_change_answers_for_untouched_files(repo, before, files, found):
    more = "- {id: no-index, forbid: import, target: [b/]}\n"
    more += "- {id: no-p, forbid: keep, when: ['file.package(target) == p']}\n"
    repo.policy(CHAIN + more, LOW + "use: [codebase]").commit(before)
    assert found not in standing(repo.load().check())
    assert found in standing(staged(repo, files))


PRUNED = [
    "{id: r, forbid: import, when: ['low(target)']}",
    "{id: r, forbid: import, when: ['imports.in_cycle(file, target)']}",
    "{id: r, forbid: keep, when: ['imports.reach(target, low)']}",
    "{id: r, forbid: keep, unless: ['file.has_test(target)']}",
    "{id: r, forbid: keep, when: ['imports(target, Other)', 'imports(Other, Last)', 'low(Last)']}",
]
SOURCES = {  # the names of the files, and the lines that they may hold
    "py": ("a b c low/d test_a", "import a|import b|import c|import low.d"),
    "ts": ("a b c low/index a.test", "import './a'|import './b'|import './c'|import './low'"),
    "go": ("a/a a/z b/b low/d a/a_test", 'import "m/a"|import "m/b"|import "m/low"'),
}


def random_change(chance, repo):
    """In each language, one or two files are written, created or deleted."""
    files = {}
    for ending, (names, lines) in SOURCES.items():
        for name in chance.sample(names.split(), chance.randint(1, 2)):
            text = "package p\n" * (ending == "go") + chance.choice(lines.split("|"))
            path = f"{name}.{ending}"
            files[path] = None if (repo.root / path).exists() and chance.random() < 0.3 else text
    return files


def every_other_file(request, change):
    context = request.context
    return keeps(context.view, [path for path in context.snapshot.files if path not in change.written])


@pytest.mark.parametrize("seed", range(int(os.environ.get("REPOLAW_SEEDS", len(PRUNED)))))
def test_pruning_finds_what_judging_every_file_finds(repo, monkeypatch, seed):
    chance = random.Random(seed)
    repository = repo.policy(PRUNED[seed % len(PRUNED)], LOW).write({"go.mod": "module m"}).load()
    for _ in range(3):
        repo.write(random_change(chance, repo))
    for _ in range(8):
        repo.commit()
        repo.write(random_change(chance, repo)).git("add", "-A")
        pruned = standing(repository.check(staged=True))
        with monkeypatch.context() as patch:
            patch.setattr(affected, "_affected", every_other_file)
            assert pruned == standing(repository.check(staged=True))


def test_what_a_commit_cannot_know_is_deferred(repo):
    repo.policy("- {id: no-drafts, forbid: commit, when: [pr.draft]}", "{use: process, tables: {sign_off: required}}")
    repo.commit()
    report = staged(repo, {"a.txt": ""})
    assert report.verdict == "permitted"
    assert {note.rule for note in report.coverage.deferred} == {"sign-off", "no-drafts"}
    assert outcomes(staged(repo, message="Mend it")) == {"sign-off": "applied"}
    assert staged(repo, message="Mend it\n\nsigned-off-by: Ada <ada@example.com>\n# note\n").verdict == "permitted"


@pytest.mark.parametrize(
    ("mark", "message", "verdict"),
    [
        ("#", "# note\napi: mend it", "permitted"),
        (";", "; note\napi: mend it", "permitted"),
        (";", "# note\napi: mend it", "forbidden"),
        ("#", "fixup! anything", "permitted"),
        ("#", "Mend it\n\napi: body", "forbidden"),
    ],
)
def test_the_subject_is_read_as_git_will_store_it(repo, mark, message, verdict):
    repo.policy(project="{use: process, tables: {subject_form: '^\\w+: '}}").commit()
    repo.git("config", "core.commentChar", mark)
    assert staged(repo, message=message).verdict == verdict


def test_a_detached_head_is_on_no_protected_branch(repo):
    repo.policy(project="{use: process, tables: {protected_branch: '*'}}").commit()
    assert staged(repo).verdict == "forbidden"
    repo.git("checkout", "-q", "--detach")
    assert staged(repo).verdict == "permitted"


def test_a_quotation_is_looked_for_in_the_index(repo):
    repo.policy("- {id: q, forbid: delete, source: {file: a.md, quote: Keep it.}}").commit({"a.md": "Keep it."})
    repo.write({"a.md": "Lose it."})
    assert not repo.load().check(staged=True).suspended
    assert staged(repo).exit_code("forbidden") == 3
