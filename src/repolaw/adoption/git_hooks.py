"""`install git`: in the configuration of the repository's hook manager, and directly in each hook that skips that."""

import os

from repolaw.adoption.hooks import scripts
from repolaw.adoption.hooks.calls import HOOKS, Hook, Site
from repolaw.adoption.hooks.husky import Husky, Husky4
from repolaw.adoption.hooks.lefthook import Lefthook
from repolaw.adoption.hooks.pre_commit import PreCommit
from repolaw.adoption.hooks.simple_git_hooks import SimpleGitHooks
from repolaw.adoption.hooks.tool import RESULT_IS_LOST, Tool
from repolaw.model.errors import RepolawError
from repolaw.model.installed import HookStatus
from repolaw.repo.git import Git
from repolaw.system.environment import Environment

_TOOLS: tuple[type[Tool], ...] = (Husky4, Husky, Lefthook, SimpleGitHooks, PreCommit)
_MOVED_BY_PRE_COMMIT = ".legacy"  # it still runs the hook that it found
_AGAIN = "run `repolaw install git`"


class _Hooks:
    def __init__(self, git: Git, *, counts_every_call: bool = False) -> None:
        self.site = Site(git, counts_every_call)
        self.folder = git.at_top().path("hooks")
        self.tools = self._configured_tools()
        self.tool = next(iter(self.tools), None)

    def path(self, hook: Hook) -> str:
        return os.path.join(self.folder, hook)

    def _configured_tools(self) -> list[Tool]:
        """First the one that wrote git's hooks, since it may call the others."""
        script = os.fsdecode(scripts.read(self.path("pre-commit")))
        tools = [kind(self.site, path) for kind in _TOOLS if (path := kind.locate(self.site, script))]
        return sorted(tools, key=lambda tool: not any(tool.has_written(self.path(hook)) for hook in HOOKS))

    def install(self) -> list[str]:
        messages = []
        if not self.tool:
            self._refuse_a_tool_whose_file_is_elsewhere()
        elif lacking := [hook for hook in HOOKS if self.tool.program_at(hook) is None]:
            self.tool.add(lacking)
            messages.append(f"added {', '.join(lacking)} to {self.tool.path}, for {self.tool.name}; commit that")
        for hook in HOOKS:
            messages.append(self._install(hook))
            if warning := self._skipping(hook) or self._caveat(hook):
                messages.append(f"  but {warning}")
        if self.tool and not self.site.finds("repolaw"):
            messages.append(f"repolaw is not on PATH, where {self.tool.name} will look for it")
        return messages

    def _refuse_a_tool_whose_file_is_elsewhere(self) -> None:
        for kind in _TOOLS:
            for hook in HOOKS:
                path = self.path(hook)
                if kind(self.site, "").has_written(path) and self._program_in_script(hook) is None:
                    calls = "\n".join(f"{each}: {self.site.command(each)}" for each in HOOKS)
                    danger = f"{kind.name} wrote {path} and would erase repolaw from it"
                    hint = f"delete the hook if it is a leftover, or have {kind.name} run:\n\n{calls}"
                    raise RepolawError(f"{danger}, but its configuration was not found", hint)

    def _install(self, hook: Hook) -> str:
        path = self.path(hook)
        if self.tool and self.folder == self.tool.path:  # the manager's scripts are git's hooks
            return f"{path} runs repolaw"
        if self.tool and self._goes_through_tool(hook) and not self.tool.fault(path):
            if hook == "pre-push" and not self.tool.passes_on_every_ref:
                return scripts.add(self.site, hook, path + _MOVED_BY_PRE_COMMIT)
            self._remove_blocks(path)
            return f"{path} runs repolaw through {self.tool.name}"
        unmarked = os.fsdecode(scripts.without_block(self.site, scripts.read(path)))
        if self.site.program_in(unmarked, hook) is not None:
            return f"{path} runs repolaw"
        if self.tool:
            self.tool.prepare(self.folder)
        return scripts.add(self.site, hook, path)

    def _skipping(self, hook: Hook) -> str:
        if self.tool and (setting := self.tool.skips(hook)):
            return f"{setting} makes {self.tool.name} skip it"
        return ""

    def _caveat(self, hook: Hook) -> str:
        if not self.tool:
            return ""
        if hook == "pre-push" and not self.tool.passes_on_every_ref and self._program_in_script(hook) is None:
            return f"{self.tool.name} passes on only one ref of a push, and no deletion: {_AGAIN}"
        return self.tool.caveat(hook)

    def _goes_through_tool(self, hook: Hook) -> bool:
        tool = self.tool
        if not tool or not tool.reads_its_file_at_each_run:
            return False
        return tool.has_written(self.path(hook)) and tool.program_at(hook) is not None

    def _remove_blocks(self, git_hook: str) -> list[str]:
        paths = (git_hook, git_hook + _MOVED_BY_PRE_COMMIT)
        return [path for path in paths if scripts.remove(self.site, path)]

    def remove(self) -> list[str]:
        paths = [tool.path for tool in self.tools if tool.remove()]
        # A manager may have pointed git at another folder since.
        git_folder = self.site.git.at_top().line("rev-parse", "--git-common-dir")
        usual_folder = self.site.path(os.path.join(git_folder, "hooks"))
        for hook in HOOKS:
            paths += self._remove_blocks(self.path(hook))
            paths += self._remove_blocks(os.path.join(usual_folder, hook))
        messages = [f"removed repolaw from {path}" for path in paths]
        for tool in self.tools:
            if any(tool.program_at(hook) is not None for hook in HOOKS):
                messages.append(f"{tool.path} still runs repolaw: take it out by hand")
        for hook in HOOKS:
            if self._program_in_script(hook) is not None:
                messages.append(f"{self.path(hook)} still runs repolaw: have its manager rewrite it, or edit it")
        return messages or ["repolaw's git hooks were not installed"]

    def _program_in_script(self, hook: Hook) -> str | None:
        path = self.path(hook)
        paths = [path]
        if PreCommit(self.site, "").has_written(path):
            paths.append(path + _MOVED_BY_PRE_COMMIT)
        return self.site.program_in_any(map(scripts.text, paths), hook)

    def _call_without_effect(self, hook: Hook) -> str:
        """Where it is and why it cannot stop git, for a hook that has no other."""
        hooks = _Hooks(self.site.git, counts_every_call=True)
        if hooks.tool and hooks.tool.program_at(hook) is not None:
            return f"{hooks.tool.path}: {hooks.tool.why_it_cannot_stop(hook)}"
        if hooks._program_in_script(hook) is not None:
            return f"{self.path(hook)}: {RESULT_IS_LOST}"
        return ""

    def status(self, hook: Hook) -> HookStatus:
        name = f"git {hook}"
        path = self.path(hook)
        where = path
        program = self._program_in_script(hook)
        is_direct = program is not None
        if self.tool and not is_direct and self._goes_through_tool(hook):
            where = f"{path}, through {self.tool.name}"
            program = self.tool.program_at(hook)
        if program is None:
            if self.tool and self.tool.program_at(hook) is not None:
                return HookStatus(name, "broken", f"{self.tool.path} has it, but git does not run that: {_AGAIN}")
            if fault := self._call_without_effect(hook):
                return HookStatus(name, "broken", f"{fault}: {_AGAIN}")
            return HookStatus(name, "absent")
        if fault := self._fault(hook, program, is_direct=is_direct):
            return HookStatus(name, "broken", f"{where}: {fault}")
        if caveat := self._caveat(hook):
            where += f", but {caveat}"
        return HookStatus(name, "ready", where)

    def _fault(self, hook: Hook, program: str, *, is_direct: bool) -> str:
        path = self.path(hook)
        if not os.access(path, os.X_OK):
            return "the file is not executable, so git skips it"
        if program and not self.site.finds(program):
            return f"{program} is not found"
        if not self.tool:
            return ""
        if self.tool.program_at(hook) is None:
            return f"{self.tool.path} lacks it, so {self.tool.name} may erase it: {_AGAIN}"
        if skipping := self._skipping(hook):
            return skipping
        is_its_own_script = self.folder == self.tool.path and self.tool.has_written(path)
        if not is_direct or is_its_own_script or not self.tool.reads_its_file_at_each_run:
            return self.tool.fault(path)
        return ""


def install(root: str, environment: Environment, *, remove: bool) -> list[str]:
    git = Git.at(root, environment)
    if not git:
        raise RepolawError(f"{root} is not in a git repository", "run `git init` first")
    if remove:
        return _Hooks(git, counts_every_call=True).remove()
    return _Hooks(git).install()


def status(root: str, environment: Environment) -> list[HookStatus]:
    git = Git.at(root, environment)
    if not git:
        return [HookStatus("git", "absent", "this is not a git repository")]
    return list(map(_Hooks(git).status, HOOKS))
