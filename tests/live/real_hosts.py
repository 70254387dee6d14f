"""How to start each host against the scripted model, and its own tools for each step. A step may take several calls."""

import json
import re

import model
from conftest import TOP
from model import DELEGATED, TASK, Use

KEY = "made-up"


class Claude:
    name = "claude"
    dialect = staticmethod(model.anthropic)

    def start(self, home, root, url):
        variables = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Edit,Write,Agent"]
        return ["-p", TASK, "--model", "claude-sonnet-4-5", *allowed], variables

    def run(self, command):
        return [Use("Bash", {"command": command})]

    def run_in_background(self, command):
        return [Use("Bash", {"command": command, "run_in_background": True})]

    def read(self, path):
        return [Use("Read", {"file_path": path})]

    search = read

    def write(self, path, text):
        return [Use("Write", {"file_path": path, "content": text})]

    def edit(self, path, old, new):
        return [*self.read(path), Use("Edit", {"file_path": path, "old_string": old, "new_string": new})]

    def delegate(self):
        return [Use("Agent", {"description": "work", "prompt": DELEGATED, "run_in_background": False})]

    def finish_delegated(self):
        return []


class Codex(Claude):
    name = "codex"
    dialect = staticmethod(model.responses)

    def start(self, home, root, url):
        settings = f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            model_providers.scripted = {{name = "scripted", base_url = "{url}/v1", env_key = "KEY"}}
            projects."{root}".trust_level = "trusted"
        """
        home.write({".codex/config.toml": settings})
        sandbox = ["--sandbox", "workspace-write", "--add-dir", str(root)]
        return ["exec", *sandbox, "--dangerously-bypass-hook-trust", TASK], {"KEY": KEY}

    def run(self, command):
        return [Use("exec_command", {"cmd": command})]

    def run_in_background(self, command):
        return [Use("exec_command", {"cmd": command, "yield_time_ms": 250})]

    def read(self, path):
        return self.run(f"cat {path}")

    search = read

    def write(self, path, text):
        return self._patch(f"*** Add File: {path}", text)

    def edit(self, path, old, new):
        return self._patch(f"*** Update File: {path}\n@@\n-{old}", new)

    def _patch(self, opening, text):
        added = [f"+{line}" for line in text.splitlines()]
        return [Use("apply_patch", "\n".join(["*** Begin Patch", opening, *added, "*** End Patch\n"]))]

    def delegate(self):
        def the_new_agent(request):
            return {"targets": [re.search(r"agent_id\W+([0-9a-f-]{36})", request)[1]], "timeout_ms": 60_000}

        return [
            Use("tool_search", {"query": "spawn an agent and wait"}),
            Use("multi_agent_v1.spawn_agent", {"message": DELEGATED}),
            Use("multi_agent_v1.wait_agent", the_new_agent),
        ]


class Gemini(Claude):
    name = "gemini"
    dialect = staticmethod(model.generate_content)

    def start(self, home, root, url):
        path = home.root / ".gemini/settings.json"
        settings = json.loads(path.read_text()) if path.exists() else {}
        settings |= {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        home.write({".gemini/settings.json": json.dumps(settings)})
        variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["--prompt", TASK, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"], variables

    def run(self, command):
        return [Use("run_shell_command", {"command": command})]

    def run_in_background(self, command):
        return [Use("run_shell_command", {"command": command, "is_background": True})]

    def read(self, path):
        return [Use("read_file", {"file_path": path})]

    search = read  # its search takes only a folder

    def write(self, path, text):
        return [Use("write_file", {"file_path": path, "content": text})]

    def edit(self, path, old, new):
        change = {"file_path": path, "old_string": old, "new_string": new, "instruction": "change it"}
        return [*self.read(path), Use("replace", change)]

    def delegate(self):
        return [Use("invoke_agent", {"agent_name": "generalist", "prompt": DELEGATED})]

    def finish_delegated(self):
        return [Use("complete_task", {"result": {"response": "Finished."}})]


class Copilot(Claude):
    name = "copilot"
    dialect = staticmethod(model.chat_completions)

    def start(self, home, root, url):
        home.write({".copilot/config.json": json.dumps({"trustedFolders": [str(root)]})})
        variables = {
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "scripted",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "XDG_CACHE_HOME": str(TOP / ".venv/hosts/cache"),  # it unpacks itself there
        }
        return ["--prompt", TASK, "--allow-all-tools", "--add-dir", str(root)], variables

    def run(self, command):
        return [Use("bash", {"command": command, "description": "work"})]

    def run_in_background(self, command):
        return [Use("bash", {"command": command, "description": "work", "mode": "async"})]

    def read(self, path):
        return [Use("view", {"path": path})]

    def search(self, path):
        return [Use("grep", {"pattern": ".", "paths": path, "output_mode": "content"})]

    def write(self, path, text):
        return [Use("create", {"path": path, "file_text": text})]

    def edit(self, path, old, new):
        return [*self.read(path), Use("edit", {"path": path, "old_str": old, "new_str": new})]

    def delegate(self):
        task = {
            "name": "a",
            "description": "work",
            "prompt": DELEGATED,
            "agent_type": "general-purpose",
            "mode": "sync",
        }
        return [Use("task", task)]


HOSTS = [Claude(), Codex(), Gemini(), Copilot()]
