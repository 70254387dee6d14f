"""The GitLab recipe's script, through a merge request's life."""

import json
import os
import subprocess
import tempfile

import pytest
from conftest import UNTIL_THE_TEST_ENDS, Repo
from stand_in import Refusal, recipe, serving

PROJECT = ".repolaw/project.yaml"
RULES = ".repolaw/rules/rules.yaml"
NO_DB = {RULES: "- {id: no-db, forbid: import, target: ['pkg:db']}\n- {id: linear, forbid: commit, when: [is(merge)]}"}
OWNED = {PROJECT: "{use: process, groups: {owner_approval: '*.py'}}", ".gitlab/CODEOWNERS": "[Code] @acme/core\n*.py"}


class GitLab:
    """Project 1 is the target and project 2 its fork. As on the free tier, a push does not end an approval."""

    def __init__(self, folder, files):
        self.folder = folder
        self.work = Repo(folder / "work")
        self.work.commit(files)
        for name in ("1.git", "2.git"):
            self.work.git("clone", "-q", "--bare", ".", str(folder / name))
        self.work.git("branch", "topic")
        self.url = UNTIL_THE_TEST_ENDS.enter_context(serving(self))
        self.versions = []
        self.approvals = []
        self.jobs = []
        self.minute = 10

    def _now(self):
        self.minute += 1
        return f"2024-01-01T00:{self.minute}:00.000Z"

    def publish(self, project, *refspecs):
        self.work.git("push", "-qf", str(self.folder / f"{project}.git"), *refspecs)

    def push(self, files):
        self.work.git("switch", "-q", "topic")
        self.head = self.work.commit(files)
        self.publish(1, "topic:refs/merge-requests/5/head")
        self.publish(2, "topic")
        self.versions.insert(0, {"head_commit_sha": self.head, "created_at": self._now(), "patch_id_sha": None})

    def move_target_on(self, files):
        self.work.git("switch", "-q", "main")
        self.work.commit(files)
        self.publish(1, "main")

    def approve(self, who):
        self.approvals = [{"user": {"username": who}, "approved_at": self._now()}]

    def answer(self, path, query, headers, body):
        has_token = headers.get("PRIVATE-TOKEN") == "secret"
        if not has_token and headers.get("JOB-TOKEN") != "job":
            raise Refusal(401)
        request = {"iid": 5, "sha": self.head, "author": {"username": "ada"}, "labels": [], "target_branch": "main"}
        for_a_job = {"/projects/1/merge_requests/5": request, "/projects/1/merge_requests/5/notes": []}
        for_a_token = {
            "/projects/1/merge_requests/5/approvals": {"approved": True, "approved_by": self.approvals},
            "/projects/1/merge_requests/5/versions": self.versions,
            "/projects/1/merge_requests/5/reviewers": [],
            "/projects/1/pipelines/9/jobs": self.jobs,
            "/projects/1/members": [{"username": "kim", "access_level": 40}, {"username": "sam", "access_level": 30}],
            "/groups/acme%2Fcore/members": [{"username": name} for name in ("a", "b", "lin")],
        }
        known = for_a_job | for_a_token if has_token else for_a_job
        if path not in known:
            raise Refusal(404)
        return known[path]

    def _commit_for(self, kind):
        """GitLab's own commit has the project's template as its message."""
        if kind == "detached":
            return self.head, {}
        target = self.work.git("rev-parse", "main")
        self.work.git("switch", "-q", "--detach", target)
        self.work.git(
            "merge", "-q", *(["--squash"] if kind == "merge_train" else ["--no-ff", "--no-commit"]), self.head
        )
        commit = self.work.commit(message="Work (!5)")
        return commit, {"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": self.head, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target}

    def pipeline(self, kind="detached", project=1, token="secret"):
        commit, variables = self._commit_for(kind)
        self.publish(project, f"{commit}:refs/pipelines/9")
        variables |= {
            "CI_PIPELINE_SOURCE": "merge_request_event",
            "CI_MERGE_REQUEST_EVENT_TYPE": kind,
            "CI_MERGE_REQUEST_IID": "5",
            "CI_MERGE_REQUEST_PROJECT_ID": "1",
            "CI_MERGE_REQUEST_PROJECT_URL": str(self.folder / "1"),
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "GITLAB_TOKEN": token,
        }
        return self._run(project, commit, variables)

    def branch_pipeline(self):
        self.publish(1, "main:refs/pipelines/9")
        return self._run(1, self.work.git("rev-parse", "main"), {"CI_PIPELINE_SOURCE": "push"})

    def _run(self, project, commit, variables):
        folder = tempfile.mkdtemp(dir=self.folder)
        self.work.git("clone", "-q", "--no-local", str(self.folder / f"{project}.git"), folder)
        checkout = Repo(self.folder / folder)
        checkout.git("fetch", "-q", "origin", "refs/pipelines/9")
        checkout.git("checkout", "-q", commit)
        variables |= {
            "CI_API_V4_URL": self.url,
            "CI_COMMIT_SHA": commit,
            "CI_JOB_NAME": "repolaw",
            "CI_JOB_TOKEN": "job",
            "CI_PIPELINE_ID": "9",
            "CI_PROJECT_ID": str(project),
            "no_proxy": "*",
        }
        job = recipe(".gitlab-ci.yml")["repolaw"]
        command = ["sh", "-ec", "\n".join(job["script"])]
        done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
        assert "this is a bug" not in done.stderr
        report = checkout.root / job["artifacts"]["reports"]["codequality"]
        self.quality = json.loads(report.read_text()) if report.exists() else None
        return done


@pytest.mark.parametrize("kind", ["detached", "merged_result"])
def test_a_merge_request_s_life(tmp_path, kind):
    gitlab = GitLab(tmp_path, NO_DB | OWNED)
    gitlab.push({"a.py": "import db"})
    gitlab.move_target_on({"later.txt": ""})
    assert gitlab.pipeline(kind).returncode == 1
    assert {entry["check_name"] for entry in gitlab.quality} == {"no-db", "owner-approval"}

    gitlab.push({"a.py": "import os"})
    gitlab.approve("sam")
    assert gitlab.pipeline(kind).returncode == 1
    gitlab.approve("lin")
    assert gitlab.pipeline(kind).returncode == 0

    gitlab.push({"b.py": ""})
    assert gitlab.pipeline(kind).returncode == 1
    gitlab.approve("lin")
    assert gitlab.pipeline("merge_train").returncode == 0


def test_a_fork_is_judged_by_the_target_s_policy_and_not_by_its_stale_copy(tmp_path):
    gitlab = GitLab(tmp_path, {PROJECT: ""})
    gitlab.push({"a.py": "import db"})
    gitlab.move_target_on(NO_DB)
    done = gitlab.pipeline(project=2, token="")
    assert done.returncode == 1
    assert "no-db" in done.stdout


def test_without_a_token_an_approval_is_undecided(tmp_path):
    gitlab = GitLab(tmp_path, {PROJECT: "{use: process, tables: {required_approvals: 1}}"})
    gitlab.push({"a.py": ""})
    gitlab.approve("lin")
    done = gitlab.pipeline(token="")
    assert done.returncode == 3
    assert "set GITLAB_TOKEN" in done.stdout


def test_a_token_that_is_refused_is_an_error(tmp_path):
    gitlab = GitLab(tmp_path, NO_DB)
    gitlab.push({"a.py": ""})
    done = gitlab.pipeline(token="expired")
    assert done.returncode == 2
    assert "answered 401" in done.stderr


def test_a_role_stands_for_its_members_and_the_job_does_not_wait_for_itself(tmp_path):
    green = "- {id: green, forbid: merge, when: ['pr.check(_, pending)']}"
    gitlab = GitLab(tmp_path, OWNED | {".gitlab/CODEOWNERS": "* @@maintainers", RULES: green})
    gitlab.jobs = [{"name": "repolaw", "status": "running"}, {"name": "test", "status": "success"}]
    gitlab.push({"a.py": ""})
    gitlab.approve("sam")
    assert gitlab.pipeline().returncode == 1
    gitlab.approve("kim")
    assert gitlab.pipeline().returncode == 0


def test_the_widget_sees_what_is_new_and_what_is_fixed(tmp_path):
    gitlab = GitLab(tmp_path, NO_DB | {"stays.py": "import db", "fixed.py": "import db"})
    gitlab.branch_pipeline()
    before = {entry["fingerprint"]: entry["location"]["path"] for entry in gitlab.quality}
    gitlab.push({"fixed.py": "", "new.py": "import db"})
    gitlab.pipeline()
    after = {entry["fingerprint"]: entry["location"]["path"] for entry in gitlab.quality}
    assert [before[key] for key in before.keys() - after.keys()] == ["fixed.py"]
    assert [after[key] for key in after.keys() - before.keys()] == ["new.py"]


@pytest.mark.parametrize("forge", ["github", "gitlab"])
def test_outside_ci_it_says_what_to_run(repo, forge):
    done = repo.run("ci", forge)
    assert done.returncode == 2
    assert "use `check --base`" in done.stderr
