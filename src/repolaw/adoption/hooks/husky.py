"""husky: a committed shell script for each hook."""

import json
import os
import re

from repolaw.adoption.hooks import scripts
from repolaw.adoption.hooks.calls import HOOKS, Hook, Site
from repolaw.adoption.hooks.tool import Tool, first_file
from repolaw.system.files import write_whole

# Up to husky 8, a script first loads husky, which runs it again from the top.
_OPENING = rb"(#!.*\n)?(\s*\. .*husky\.sh.*\n)?"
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
        return next(filter(os.path.isdir, usual), None)

    def _script(self, hook: Hook) -> str:
        return os.path.join(self.path, hook)

    def lines_to_add(self) -> str:
        return "\n".join(
            f"# {self._script(hook)}\n{scripts.BODIES[hook].format(check=self.site.check)}" for hook in HOOKS
        )

    def program_at(self, hook: Hook) -> str | None:
        return self.site.program_in(scripts.lines(self._script(hook)), hook)

    def add(self, hooks: list[Hook]) -> None:
        old = {hook: scripts.without_block(self.site, scripts.read(self._script(hook))) for hook in hooks}
        if any(script.startswith(b"#!") and not re.match(scripts.SHELL_SHEBANG, script) for script in old.values()):
            raise self.refusal()
        for hook, script in old.items():
            block = scripts.block(self.site, hook, self.site.check)
            opening = re.match(_OPENING, script)
            assert opening is not None
            mode = None if os.path.exists(self._script(hook)) else 0o755
            write_whole(self._script(hook), opening[0] + block + script[opening.end() :], mode=mode)

    def remove(self) -> bool:
        removed = [scripts.remove(self.site, self._script(hook)) for hook in HOOKS]
        return any(removed)


class Husky4(Tool):
    """It has its commands in package.json, and gives them git's arguments and input in variables."""

    name = "husky 4"
    signature = r"(?m)^# husky$"
    switch = ("HUSKY_SKIP_HOOKS", "1")

    @classmethod
    def locate(cls, site: Site, script: str) -> str | None:
        folders = [site.git.top, site.git.root]
        package = first_file(folders, ["package.json"])
        if package and re.search(rb'"husky":\s*\{\s*"hooks"', scripts.read(package)):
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
