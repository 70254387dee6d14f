"""The programs that read, write and delete files."""

import os
import re
from functools import partial

from repolaw.actions import edits
from repolaw.actions.shell import expansion, scripts
from repolaw.actions.shell.calls import Call, Handler
from repolaw.actions.shell.syntax import unescaped
from repolaw.model.commands import HOLE, Saved
from repolaw.model.options import Options, parse_options

_BACKUP_ENDING = r"(\.\w+)?"
_AWK_RUNS_OR_WRITES = r"system\s*\(|print[^;}]*(>\s*\S|\|)|\|\s*getline"
_DIFF_HEADER = r"(?m)^--- (?:a/)?(\S+).*\n\+\+\+ (?:b/)?(\S+)"


def _echo(call: Call, options: Options) -> None:
    words = call.arguments
    switches = ""
    while words and re.fullmatch(r"-[neE]+", words[0]):
        switches += words.pop(0)
    text = " ".join(words)
    if "e" in switches:
        text = unescaped(text)
    if "n" not in switches:
        text += "\n"
    call.stdout = text


def _printf(call: Call, options: Options) -> None:
    """Its output is known if the format has only `%s` and `%%`. The format repeats until the values run out."""
    template, *values = options.operands or [""]
    if options.given or re.search(r"%[^s]", template.replace("%%", "")):
        return

    def fill(directive: re.Match[str]) -> str:
        if directive[0] == "%%":
            return "%"
        if values:
            return values.pop(0)
        return ""

    template = unescaped(template)
    takes_values = "%s" in template.replace("%%", "")
    call.stdout = re.sub(r"%[s%]", fill, template)
    while values and takes_values:
        call.stdout += re.sub(r"%[s%]", fill, template)


def _cat(call: Call, options: Options) -> None:
    if options.operands in ([], ["-"]) and not options.given:
        call.stdout = call.stdin


def write(call: Call, word: str, text: str | None, *, append: bool) -> None:
    data = None
    if text is not None and HOLE not in text:
        data = text.encode(errors="replace")
    if not append:
        call.replace(word, data)
    elif data is None:
        call.touch("write", word)
    else:
        call.touch("write", word, content=partial(edits.appended, call.path(word), data))


def _tee(call: Call, options: Options) -> None:
    call.stdout = call.stdin
    for word in options.operands:
        write(call, word, call.stdin, append=options.has("-a --append"))


def _touch(call: Call, options: Options) -> None:
    for word in options.operands:
        write(call, word, "", append=True)


def _mkdir(call: Call, options: Options) -> None:
    for word in options.operands:
        call.touch("write", word, "folder")


def _mktemp(call: Call, options: Options) -> None:
    in_default_folder = not options.operands or options.has("-t")
    if options.has("-p --tmpdir") or not in_default_folder:
        return
    path = f"/tmp/tmp.{len(call.disk.changed)}.XXXXXX"
    call.stdout = path + "\n"
    if options.has("-d --directory"):
        call.disk.changed[path] = "folder"
    else:
        call.disk.changed[path] = "file"


def _in_place(call: Call, options: Options) -> None:
    """sed, yq and perl, which write their files when given `-i`, and a backup if it comes with an ending."""
    endings = options.values("-i --in-place")
    operands = list(options.operands)
    if endings == [""] and call.program != "perl" and _starts_with_backup_ending(options):
        endings = [operands.pop(0)]
    scripts.note_calls(call, "\n".join(options.values(call.row.script)))
    script_options = "-e -f --expression --file"
    if call.program == "perl":
        script_options += " -E"
    if not options.has(script_options):
        operands = operands[1:]  # the first is the script
    for word in operands:
        call.touch("read", word)
        for ending in filter(None, endings):
            call.touch("write", word + ending, content=call.path(word))
        if endings:
            call.touch("write", word)


def _starts_with_backup_ending(options: Options) -> bool:
    """BSD's sed takes the backup's ending as a word of its own."""
    if not options.operands:
        return False
    first, *others = options.operands
    if first and not others and options.has("-e"):
        return False  # it is the only file, such as `.env`
    return bool(re.fullmatch(_BACKUP_ENDING, first))


def _awk(call: Call, options: Options) -> None:
    if options.has("-f"):
        call.flags.add("opaque")
        operands = options.operands
    else:
        script, *operands = options.operands or [""]
        if re.search(_AWK_RUNS_OR_WRITES, script):
            call.flags.add("opaque")
            scripts.note_calls(call, script)
    files = [word for word in operands if not re.match(r"\w+=", word)]
    for word in files:
        call.touch("read", word)
        if "inplace" in options.values("-i"):
            call.touch("write", word)


def _search(call: Call, options: Options) -> None:
    """A recursive search with no path and no input reads the current folder."""
    recursive = call.program in ("rg", "ag") or options.has("-r -R --recursive")
    pattern_operands = 1
    if options.has("-e -f --regexp --files"):
        pattern_operands = 0
    if recursive and call.stdin is None and len(options.operands) == pattern_operands:
        call.touch("read", ".")
    if len(options.operands) == pattern_operands and not options.has("-o -c -l -n"):
        _pass_on(call)


def _filter(call: Call, options: Options) -> None:
    if not options.operands and not options.has("-c -o"):
        _pass_on(call)


def _pass_on(call: Call) -> None:
    """It prints some of its lines. For a deletion it is safe to take them all."""
    if call.feeds_a_deletion:
        call.stdout = call.stdin


def _change_mode(call: Call, options: Options) -> None:
    """The first operand is the mode or the owner, unless the mode looks like an option, as `-x` does."""
    files = options.operands
    if not options.has("-r -w -x --reference"):
        files = files[1:]
    for word in files:
        call.touch("write", word, content=call.path(word))


def _tar(call: Call, options: Options) -> None:
    """Its first word may be options with no dash."""
    if call.arguments and not call.arguments[0].startswith("-"):
        letters, *rest = call.arguments
        options = parse_options(["-" + letters, *rest], "-f -C --directory --exclude")
    archives = options.values("-f --file")
    if options.has("-c --create -r -u"):
        for word in archives:
            call.touch("write", word)
        folder = options.last("-C --directory")
        for word in options.operands:
            call.touch("read", os.path.join(folder, word))
            path = call.path(os.path.join(folder, word))
            archive = call.path(options.last("-f --file") or HOLE)
            if path and archive and not options.has("--exclude"):
                call.save(Saved("everything", path, archive))
    else:
        for word in archives:
            call.touch("read", word)
    if options.has("-x --extract --remove-files"):
        call.flags.add("opaque")


def _dd(call: Call, options: Options) -> None:
    for operand in options.operands:
        name, _, word = operand.partition("=")
        if name == "if":
            call.touch("read", word)
        elif name == "of":
            call.replace(word)


def _delete_globs(call: Call, options: Options) -> None:
    """rimraf and its like expand a quoted pattern themselves."""
    for word in options.operands:
        for path in expansion.expand(expansion.protected_except_globs(word), call.folder, call.disk):
            call.touch("delete", path)


def _sqlite(call: Call, options: Options) -> None:
    """The database is a file, so the rules about files say whether it matters."""
    database, *statements = options.operands or [":memory:"]
    is_written = database != ":memory:" and "-readonly" not in call.arguments
    texts = [*options.values(call.row.script), *statements]
    if is_written and (scripts.erases(call, texts) or any(text.startswith(".restore") for text in texts)):
        if call.path(database):
            call.replace(database)
        else:
            call.flags.add("data.erase")


def _apply_patch(call: Call, options: Options) -> None:
    text, *_ = options.operands or [call.stdin or HOLE]
    effects = []
    if HOLE not in text:
        effects = edits.patch(text, call.path)
    call.effects += effects
    if not effects:
        call.flags.add("opaque")


def _unified_diff(call: Call, options: Options) -> None:
    """`patch` and `git apply`. Their files are known only if the diff is written in the line."""
    call.flags.add("opaque")
    for old, new in re.findall(_DIFF_HEADER, call.stdin or ""):
        if new == "/dev/null":
            call.touch("delete", old)
        else:
            call.touch("write", new)


HANDLERS: dict[str, Handler] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "filter": _filter,
    "tee": _tee,
    "touch": _touch,
    "mkdir": _mkdir,
    "mktemp": _mktemp,
    "in-place": _in_place,
    "awk": _awk,
    "search": _search,
    "change-mode": _change_mode,
    "tar": _tar,
    "dd": _dd,
    "delete-globs": _delete_globs,
    "sqlite": _sqlite,
    "apply-patch": _apply_patch,
    "unified-diff": _unified_diff,
}
