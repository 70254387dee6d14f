"""A policy is loaded whole or not at all, and a check of nothing is no pass."""

import pytest
from conftest import Repo
from conversing import Agent, write

NO_TODO = "- {id: no-todo, forbid: keep, when: ['text.matches(target, \"TODO\")']}\n"


def refusal(repo, *arguments):
    done = repo.run("check", *arguments)
    assert done.returncode == 2, done.stdout
    return done.stderr


@pytest.mark.parametrize(
    "name", ["rules/a.yaml.txt", "rules/a.json", "rules/a", "rules/team/a.yam", "rules/a.yaml.bak", "project.toml"]
)
def test_a_file_with_another_ending_is_refused(repo, name):
    assert refusal(repo.write({f".repolaw/{name}": NO_TODO, "a.txt": ""})).startswith(f".repolaw/{name}: ")


@pytest.mark.parametrize(
    "name",
    [
        "rules/README.md",
        "rules/.gitkeep",
        "rules/rules.yaml~",
        "rules/.rules.yaml.swp",
        "rules/notes.txt",
        "schema.json",
    ],
)
def test_notes_and_leftovers_are_no_policy(repo, name):
    assert repo.write({f".repolaw/{name}": "x", "a.txt": ""}).run("check").returncode == 0


def with_submodule(repo, tmp_path, place, rules_file):
    Repo(tmp_path / "org").commit({rules_file: NO_TODO, "README.md": ""})
    repo.commit({"a.txt": ""})
    if place == ".repolaw":
        repo.git("rm", "-qr", ".repolaw")
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(tmp_path / "org"), place)
    repo.commit()
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.txt": "TODO"})


@pytest.mark.parametrize(("place", "rules_file"), [(".repolaw/rules/org", "a.yaml"), (".repolaw", "rules/a.yaml")])
def test_rules_in_a_submodule_are_read_or_refused(repo, tmp_path, place, rules_file):
    with_submodule(repo, tmp_path, place, rules_file)
    assert repo.run("check").returncode == 1
    assert repo.run("check", "--base", "main").returncode == 1
    repo.git("submodule", "deinit", "-q", "--all")
    assert "git submodule update --init" in refusal(repo)
    assert "git submodule update --init" in refusal(repo, "--base", "main")


def test_a_linked_policy_judges_at_the_gate_too(tmp_path):
    repo = Repo(tmp_path / "repo").write({"policy/rules/a.yaml": NO_TODO.replace("keep,", "keep, target: [a.txt],")})
    (repo.root / ".repolaw").symlink_to("policy")
    repo.commit()
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.txt": "TODO", "policy/rules/a.yaml": ""})
    assert repo.run("check", "--base", "main").returncode == 1


def test_rules_outside_a_sparse_checkout_are_read(repo):
    repo.policy(NO_TODO).commit({"a.txt": "TODO"})
    repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/.repolaw/rules/")
    assert not (repo.root / ".repolaw/rules").exists()
    assert repo.run("check").returncode == 1


@pytest.mark.parametrize("files", [{}, {".gitignore": "*"}, {".repolaw/project.yaml": "ignore: ['*']", "a.txt": ""}])
def test_no_file_to_judge_is_an_error(repo, files):
    repo.policy(NO_TODO).write(files).git("init", "-q")
    assert "there is no file" in refusal(repo)


def test_an_empty_policy_folder_is_an_error(tmp_path):
    repo = Repo(tmp_path / "repo").write({"a.txt": ""})
    (repo.root / ".repolaw").mkdir()
    assert "holds no policy file" in refusal(repo)


def test_a_root_that_git_ignores_is_read_from_the_disk(tmp_path):
    Repo(tmp_path / "top").commit({".gitignore": "work/"})
    root = Repo(tmp_path / "top/work/p").policy(NO_TODO).write({"a.txt": "TODO"})
    assert root.run("check").returncode == 1
    assert "git ignores it" in refusal(root, "--staged")


def test_a_nested_policy_is_named_wherever_its_files_are_judged(repo):
    repo.policy(NO_TODO).commit({"pay/.repolaw/project.yaml": "", "pay/src/a.py": "", "b.py": ""})
    repo.write({"pay/src/a.py": "x = 1"}).git("add", "-A")
    loaded = repo.load()
    for report in (loaded.check(), loaded.check(staged=True), loaded.why("write", "pay/src/a.py")):
        assert [note.path for note in report.coverage.left_out] == ["pay/.repolaw"]
    assert loaded.check(["b.py"]).coverage.left_out == ()
    assert repo.policy(NO_TODO, "ignore: [pay/]").load().check().coverage.left_out == ()


def test_an_agent_is_asked_before_it_starts_a_nearer_root(repo):
    assert Agent(repo.root).propose(write(repo.root / "svc/.repolaw/project.yaml")).decision == "ask"


def test_an_empty_policy_folder_takes_nothing_out_of_the_policy_above(repo):
    repo.policy(NO_TODO).commit()
    (repo.root / "svc/.repolaw/rules").mkdir(parents=True)
    assert Agent(repo.root / "svc").propose(write(repo.root / "svc/a.txt", "TODO")).decision == "deny"
