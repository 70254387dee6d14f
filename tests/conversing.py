"""Claude Code's events, answered in this process. A command is only data: `effect` stands in for running it."""

from repolaw.hosts import claude, responses
from repolaw.system.environment import Environment


def bash(command, **more):
    return "Bash", {"command": command, **more}


def read(path):
    return "Read", {"file_path": str(path)}


def write(path, content=""):
    return "Write", {"file_path": str(path), "content": content}


def edit(path, old, new, **more):
    return "Edit", {"file_path": str(path), "old_string": old, "new_string": new, **more}


def patch(body):
    return "apply_patch", {"command": f"*** Begin Patch\n{body}\n*** End Patch\n"}


class Agent:
    def __init__(self, folder, conversation="one"):
        self.common = {"cwd": str(folder), "session_id": conversation}

    def send(self, name, **fields):
        event = claude.event({**self.common, "hook_event_name": name, **fields})
        with Environment.of_this_process(self.common["cwd"]) as environment:
            return responses.answer("claude", event, environment, advises_before=True)

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def propose(self, call):
        return self.send("PreToolUse", tool_name=call[0], tool_input=call[1])

    def do(self, call, effect=lambda: None, after="PostToolUse", result=None):
        """Returns the answer given beforehand."""
        answer = self.propose(call)
        effect()
        self.send(after, tool_name=call[0], tool_input=call[1], tool_response=result or {})
        return answer

    def stop(self, again=False):
        return self.send("Stop", stop_hook_active=again)
