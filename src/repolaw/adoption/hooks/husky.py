"""husky: a committed shell script for each hook."""

import json
import os
import re

from repolaw.adoption.hooks import scripts
from repolaw.adoption.hooks.calls import HOOKS, Hook, Site
from repolaw.adoption.hooks.tool import Tool, first_file
from repolaw.model.errors import RepolawError
from repolaw.model.values import decode, encoding_of, is_binary
from repolaw.system.files import write_whole

# Up to husky 8, a script first loads husky, which runs it again from the top.
_OPENING = rb"(#!.*\n)?(\s*\. .*husky\.sh.*\n)?"
_OPENING_OF_8 = scripts.EMPTY + b'. "$(dirname -- "$0")/_/husky.sh"\n'
_FILES_OF_4 = (".huskyrc", ".huskyrc.json", ".huskyrc.yml", ".huskyrc.yaml", ".huskyrc.js", "husky.config.js")


class Husky(Tool):
    name = "husky"
    signature = r'(?m)^\. "\$.*(/h"|/_/husky\.sh)'
    switch = ("HUSKY", "0")

    @classmethod
    def locate(cls, site: Site, script: str) -> str | None:
        folder = site.git.path("hooks").removesuffix("/_")
        if first_file([folder], ["_/h", "_/husky.sh"]) or os.path.basename(folder) == ".husky":
            return folder
        usual = [site.path(".husky"), os.path.join(site.git.root, ".husky")]
        return next(filter(os.path.isdir, usual), None) or _in_a_subfolder(site)

    def _script(self, hook: Hook) -> str:
        return os.path.join(self.path, hook)

    def lines_to_add(self) -> str:
        lines = []
        for hook in HOOKS:
            lines += [f"# {self._script(hook)}", scripts.body(hook, self.site.check)]
        return "\n".join(lines)

    def program_at(self, hook: Hook) -> str | None:
        is_run_by_git = self.site.git.at_top().path("hooks") == self.path  # or else by husky, with `sh -e`
        return self.site.program_in(scripts.text(self._script(hook)), hook, stops_on_errors=not is_run_by_git)

    def add(self, hooks: list[Hook]) -> None:
        old = {hook: self._without_repolaw(hook) for hook in hooks}
        for hook, script in old.items():
            if is_binary(script) or encoding_of(script) != "utf-8":
                reason = f"{self._script(hook)} has NUL bytes or a byte order mark, which a shell cannot read"
                raise RepolawError(reason, "nothing was changed; save it as UTF-8 without a byte order mark")
        if any(script.startswith(b"#!") and not re.match(scripts.SHELL_SHEBANG, script) for script in old.values()):
            raise self.refusal()
        for hook, script in old.items():
            block = scripts.block(self.site, hook, self.site.check)
            opening = re.match(_OPENING, script)
            assert opening is not None
            mode = None if os.path.exists(self._script(hook)) else 0o755
            write_whole(self._script(hook), opening[0] + block + script[opening.end() :], mode=mode)

    def _without_repolaw(self, hook: Hook) -> bytes:
        is_before_9 = first_file([self.path], ["_/husky.sh"]) and not first_file([self.path], ["_/h"])
        if is_before_9 and not os.path.exists(self._script(hook)):
            return _OPENING_OF_8
        script = scripts.without_block(self.site, scripts.read(self._script(hook)))
        if re.fullmatch(_OPENING, script + b"\n"):
            return script + b"\n"
        return script

    def remove(self) -> bool:
        changed = [path for path in map(self._script, HOOKS) if scripts.remove(self.site, path)]
        for path in changed:
            if scripts.read(path) == _OPENING_OF_8:
                os.remove(path)
        return bool(changed)

    def fault(self, git_hook: str) -> str:
        home = self.site.variable("HOME")
        settings = self.site.variable("XDG_CONFIG_HOME") or os.path.join(home, ".config")
        path = os.path.join(settings, "husky", "init.sh")
        if re.search(rb"(?m)^(export )?HUSKY=0", scripts.read(path)):
            return f"HUSKY=0 in {path} turns husky off"
        return super().fault(git_hook)

    def prepare(self, folder: str) -> None:
        """In a new linked worktree husky has not made its folder yet, which is never to be committed."""
        if folder == os.path.join(self.path, "_") and not os.path.exists(folder):
            write_whole(os.path.join(folder, ".gitignore"), b"*")


def _in_a_subfolder(site: Site) -> str | None:
    """One that the package beside it installs for the whole repository. Others are templates or fixtures."""
    for folder in dict.fromkeys(map(os.path.dirname, site.tracked(r".+/\.husky/[^/]+"))):
        package = site.path(os.path.join(os.path.dirname(folder), "package.json"))
        if os.fsencode(folder) in scripts.read(package):
            return site.path(folder)
    return None


class Husky4(Tool):
    """It has its commands in package.json, and gives them git's arguments and input in variables."""

    name = "husky 4"
    signature = r"(?m)^# husky$"
    switch = ("HUSKY_SKIP_HOOKS", "1")

    @classmethod
    def locate(cls, site: Site, script: str) -> str | None:
        folders = [site.git.top, site.git.root]
        package = first_file(folders, ["package.json"])
        if package and re.search(r'"husky":\s*\{\s*"hooks"', decode(scripts.read(package))):
            return package
        return first_file(folders, _FILES_OF_4)

    def lines_to_add(self) -> str:
        check = self.site.check
        hooks = {
            "pre-commit": f"{check} --staged --quiet",
            "commit-msg": f'{check} --staged --message - <"$HUSKY_GIT_PARAMS"',
            "pre-push": f'echo "$HUSKY_GIT_STDIN" | {check} --push "${{HUSKY_GIT_PARAMS%% *}}"',
        }
        return json.dumps({"hooks": hooks}, indent=2)
