"""GitHub in small: a bare repository, the part of the REST API that the action uses, and a runner."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import yaml
from conftest import BIN, TOP, Repo
from stand_in import Refusal, recipe

ACTION = yaml.safe_load((TOP / "action.yml").read_text())
RELAY = ".github/workflows/repolaw-events.yml"
GATE = ".github/workflows/repolaw.yml"
ONE_JOB = ".github/workflows/policy.yml"


class GitHub:
    """The tokens are `read`, `write`, and `app`, which can also read teams."""

    def __init__(self, folder, files):
        self.folder = folder
        self.url = None
        self.work = Repo(folder / "work")
        self.work.commit(files)
        self.bare = folder / "bare.git"
        self.work.git("clone", "-q", "--bare", ".", str(self.bare))
        self.pulls = {}
        self.reviews = {}
        self.comments = {}
        self.checks = {}
        self.statuses = {}
        self.permissions = {"lin": "write", "kim": "admin"}
        self.teams = {}
        self.failing = None  # a regular expression for the paths that are refused
        self.after_a_status = lambda: None

    def push(self, number, files, *, base="main", fork=False):
        """A fork's commits are in the base repository only under `refs/pull/`."""
        branch = f"topic-{number}"
        start = branch if number in self.pulls else base
        self.work.git("switch", "-qC", branch, start)
        self.work.commit(files)
        return self.open(number, branch, base=base, fork=fork)

    def open(self, number, branch, *, base="main", fork=False):
        head = self.work.git("rev-parse", branch)
        self.publish(f"{head}:refs/pull/{number}/head", *([] if fork else [branch]))
        self.pulls[number] = {
            "number": number,
            "title": "Work",
            "body": None,
            "user": {"login": "ada"},
            "labels": [],
            "draft": False,
            "comments": 0,
            "created_at": "2020-01-01T00:00:00Z",
            "base": {"ref": base},
            "head": {"ref": branch, "sha": head},
        }
        return head

    def publish(self, *refspecs):
        self.work.git("push", "-qf", str(self.bare), *refspecs)

    def head(self, number):
        return self.pulls[number]["head"]["sha"]

    def review(self, number, who, state="APPROVED"):
        """To the workflow's token, a private member and a stranger have the same association."""
        reviews = self.reviews.setdefault(number, [])
        review = {"user": {"login": who}, "state": state, "commit_id": self.head(number)}
        reviews.append(review | {"author_association": "CONTRIBUTOR", "submitted_at": f"2024-01-{10 + len(reviews)}"})

    def queue(self, number, method):
        base = self.work.git("rev-parse", "main")
        self.work.git("switch", "-q", "--detach", base)
        self.work.git(
            "merge", "-q", *(["--squash"] if method == "squash" else ["--no-ff", "--no-commit"]), self.head(number)
        )
        commit = self.work.commit(message=f"Work (#{number})")
        branch = f"gh-readonly-queue/main/pr-{number}-{base}"
        self.publish(f"{commit}:refs/heads/{branch}")
        return {"head_sha": commit, "head_ref": f"refs/heads/{branch}", "base_sha": base, "base_ref": "refs/heads/main"}

    def status(self, commit):
        return self.statuses[commit][-1]

    def answer(self, path, query, headers, body):
        token = headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in ("read", "write", "app") or (self.failing and re.search(self.failing, path)):
            raise Refusal(401)
        match path.removeprefix("/repos/acme/shop").split("/")[1:]:
            case ["statuses", commit] if body:
                return self._set_status(token, commit, body)
            case ["orgs", "acme", "teams", *team] if token == "app":
                return [{"login": login} for login in self.teams[team[0]]] if team else []
            case ["pulls", *rest]:
                return self._pulls(*rest)
            case ["issues", number, "comments"]:
                return self.comments.get(int(number), [])
            case ["collaborators", login, "permission"]:
                return {"permission": self.permissions.get(login, "read")}
            case ["actions", "runs"]:
                return {"total_count": 1, "workflow_runs": [{"name": "CI", "check_suite_id": 1}]}
            case ["commits", commit, "check-runs"]:
                return {"total_count": 0, "check_runs": self.checks.get(commit, [])}
            case ["commits", commit, "status"]:
                return {"total_count": 0, "statuses": self.statuses.get(commit, [])[-1:]}
        raise Refusal(404)

    def _pulls(self, number=None, part=None):
        if number is None:
            return list(self.pulls.values())
        if part == "reviews":
            return self.reviews.get(int(number), [])
        return self.pulls[int(number)]

    def _set_status(self, token, commit, status):
        if token == "read":
            raise Refusal(403)
        if len(status["description"]) > 140 or max(status["description"]) > "\uffff":
            raise Refusal(422)
        self.statuses.setdefault(commit, []).append(status)
        self.after_a_status()
        return status

    def relay(self, event, commit, branch="", **options):
        """The first workflow runs for the event, and its end starts the second."""
        assert event in recipe(RELAY)["on"]
        run = {"event": event, "head_sha": commit, "head_branch": branch, "pull_requests": []}
        return self.run(GATE, "workflow_run", {"workflow_run": run}, **options)

    def run(self, workflow, event, payload, token="write", checkout="main"):
        """The action's own script, in a fresh checkout, with the inputs that the workflow gives it."""
        assert event in recipe(workflow)["on"]
        [(job_id, job)] = recipe(workflow)["jobs"].items()
        [use] = [step for step in job["steps"] if step["uses"].startswith("OWNER/")]
        inputs = {name: about["default"] for name, about in ACTION["inputs"].items()} | use["with"] | {"token": token}
        step = ACTION["runs"]["steps"][-1]
        variables = {name: inputs[re.fullmatch(r"\${{ inputs\.(.*) }}", text)[1]] for name, text in step["env"].items()}

        temporary = Path(tempfile.mkdtemp(dir=self.folder))
        (temporary / "repolaw").symlink_to(BIN.parent)
        (temporary / "event.json").write_text(json.dumps(payload))
        self.work.git("clone", "-q", "--no-local", str(self.bare), str(temporary / "checkout"))
        self.checkout = Repo(temporary / "checkout")
        self.checkout.git("checkout", "-q", checkout)
        self.summary = temporary / "summary.md"
        variables |= {
            "RUNNER_TEMP": str(temporary),
            "GITHUB_API_URL": self.url,
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_EVENT_PATH": str(temporary / "event.json"),
            "GITHUB_JOB": job_id,
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_RUN_ID": "7",
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "no_proxy": "*",
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=self.checkout.root, env=os.environ | variables, capture_output=True, text=True
        )
        assert "this is a bug" not in done.stderr
        return done
