"""`git push`: which refs it changes, on which remote, and how."""

import re

from repolaw.actions.effects import Pushing
from repolaw.actions.shell.calls import Call, Handler
from repolaw.actions.shell.git import skips_hooks
from repolaw.actions.shell.git_history import current_branch, keep_commit
from repolaw.model.commands import HOLE
from repolaw.model.options import Options
from repolaw.repo.git import Git


def _push(call: Call, options: Options) -> None:
    git = call.git
    branch = current_branch(call)
    remote, *specs = options.operands or [_default_remote(git, branch)]
    if options.has("--mirror --all --branches"):
        call.do("push", f"{remote}/*", *_push_flags(call, options))
    if options.has("--mirror --prune"):
        call.do("push", f"{remote}/*", "deletes")
    if options.has("--tags"):
        call.do("push", f"{remote}/*", *_push_flags(call, options), "tag")
    if not specs and not options.has("--mirror --all --branches --tags"):
        specs = [_default_refspec(git, branch)]
    for spec in specs:
        if spec != "tag":
            _push_refspec(call, options, git, branch, remote, spec)


def _default_remote(git: Git | None, branch: str) -> str:
    if not git or branch == HOLE:
        return "origin"
    return git.config(f"branch.{branch}.pushRemote") or git.config(f"branch.{branch}.remote") or "origin"


def _default_refspec(git: Git | None, branch: str) -> str:
    if git and branch != HOLE and git.config("push.default") in ("upstream", "tracking"):
        upstream = git.config(f"branch.{branch}.merge")
        return f"HEAD:{upstream}".rstrip(":")
    return "HEAD"


def _push_flags(call: Call, options: Options) -> list[str]:
    flags = []
    if options.has("-f --force --mirror"):
        flags = ["forced"]
    elif options.abbreviates("--force-with-lease", 9):
        flags = ["forced", "with-lease"]
    if skips_hooks(call, options):
        flags.append("no-verify")
    return flags


def _push_refspec(call: Call, options: Options, git: Git | None, branch: str, remote: str, spec: str) -> None:
    source, _, ref = spec.removeprefix("+").partition(":")
    if not ref and source in ("HEAD", "@"):
        ref = branch
    elif not ref:
        ref = source
    name = re.sub(r"^refs/(heads|tags)/", "", ref)
    pushing = Pushing(remote, f"refs/heads/{name}", source)
    flags = _push_flags(call, options)
    if options.has("-d") or options.abbreviates("--delete", 4) or not source:
        flags = ["deletes"]
        pushing = pushing._replace(source=None)
    elif spec.startswith("+") and "forced" not in flags:
        flags = ["forced", *flags]
    if _is_tag(git, ref):
        flags.append("tag")
        pushing = pushing._replace(ref=f"refs/tags/{name}")
    call.do("push", f"{remote}/{name}", *flags, detail=pushing)
    if pushing.source:
        keep_commit(call, pushing.source)


def _is_tag(git: Git | None, ref: str) -> bool:
    if ref.startswith("refs/tags/"):
        return True
    return bool(git and HOLE not in ref and git.resolve(f"refs/tags/{ref}"))


HANDLERS: dict[str, Handler] = {"git-push": _push}
