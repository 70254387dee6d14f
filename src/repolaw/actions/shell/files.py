"""The programs that read, write and delete files."""

import os
import re
from functools import partial
from typing import Literal

from repolaw.actions import edits
from repolaw.actions.shell.calls import HOLE, Call, Options, Program, parse_options, table
from repolaw.actions.shell.syntax import unescaped

_REMOTE_PATH = r"[\w.@-]+:"
_BACKUP_ENDING = r"(\.\w+)?"
_AWK_RUNS_OR_WRITES = r"system\s*\(|print[^;}]*(>\s*\S|\|)|\|\s*getline"
_DATA_FROM_FILE = r"(?:\w+=)?@([^;]+)"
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
        call.touch("write", word, "replaces", content=data)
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


def transfer(how: Literal["copy", "move", "link"], call: Call, options: Options) -> None:
    """cp, mv, ln and their like: into a folder if the last operand is one, else onto it."""
    folders = options.values("-t --target-directory")
    if how == "link" and not folders and len(options.operands) == 1:
        folders = ["."]
    words = [*options.operands, *folders[-1:]]
    if len(words) < 2:
        return
    *sources, goal = words
    is_folder = bool(folders) or len(sources) > 1 or goal.endswith("/") or call.disk.is_folder(call.path(goal))
    for source in sources:
        target = goal
        if is_folder and not options.has("-T --no-target-directory"):
            target = os.path.join(goal, _name_in_folder(call, source))
        if how == "link":
            call.touch("write", target, "replaces")
        else:
            _copy_or_move(how, call, source, target)


def _name_in_folder(call: Call, source: str) -> str:
    if call.program == "rsync" and source.endswith("/"):
        return ""  # it copies what the folder holds
    return os.path.basename(source.rstrip("/"))


def _copy_or_move(how: Literal["copy", "move"], call: Call, source: str, target: str) -> None:
    call.flags.add(f"fs.{how}")
    path = call.path(source)
    is_folder = call.disk.is_folder(path)  # asked before a move takes it away
    if how == "move":
        call.touch("delete", source, "moved")
    else:
        call.touch("read", source)
    if is_folder:
        call.touch("write", target, "folder", content=path)
    else:
        call.touch("write", target, "replaces", content=path)


def _remote_copy(call: Call, options: Options) -> None:
    remote = [word for word in options.operands if re.match(_REMOTE_PATH, word)]
    if not remote:
        if options.has("--delete --remove-source-files"):
            call.flags.add("opaque")
        transfer("copy", call, options)
        return
    *sources, goal = options.operands
    for word in remote:
        if word == goal:
            call.do("send", word, "uploads")
        else:
            call.do("send", word)
    for word in sources:
        if word not in remote:
            call.touch("read", word)
    if goal in remote:
        return
    if call.disk.is_folder(call.path(goal)):
        *_, name = re.split("[:/]", sources[0])
        goal = os.path.join(goal, name)
    call.touch("write", goal)


def _in_place(call: Call, options: Options) -> None:
    """sed, yq and perl, which write their files when given `-i`, and a backup if it comes with an ending."""
    endings = options.values("-i --in-place")
    operands = list(options.operands)
    if endings == [""] and call.program != "perl" and _starts_with_backup_ending(options):
        endings = [operands.pop(0)]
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
            call.touch("write", word, "replaces")


def _download(call: Call, options: Options) -> None:
    data = options.values("-d --data --data-binary --data-raw --data-urlencode --json -F --form")
    sent_files = options.values("-T --upload-file --post-file")
    for value in data:
        if found := re.match(_DATA_FROM_FILE, value):
            sent_files.append(found[1])
    for word in sent_files:
        call.touch("read", word)
    flags = []
    if data or sent_files or options.has("--post-data"):
        flags.append("uploads")
    for url in [*options.operands, *options.values("--url")]:
        call.do("send", url, *flags)
        if _saves_under_remote_name(call, options):
            address, _, _ = url.partition("?")
            name = os.path.basename(address) or "index.html"
            call.touch("write", os.path.join(options.last("-P --output-dir"), name))


def _saves_under_remote_name(call: Call, options: Options) -> bool:
    if call.program == "curl":
        return options.has("-O --remote-name")
    return not options.has("-O --output-document --spider")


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


_DATA = "-d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file"
_GREP = "-e -A -B -C -m -d --regexp --include --exclude --exclude-dir --max-count --context --label"
_RG = "-g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth --sort --color"
PROGRAMS = table(
    {
        "true|false|:|test|[|ls|tree|stat|file|du|df|which|type|whereis|whoami|id|date|uname|sleep|seq": Program(),
        "printenv|ps|pgrep|top|free|uptime|lsof|basename|dirname|realpath|readlink|tr|expr|yes": Program(),
        "exit|return|break|continue|set|shopt|shift|umask|ulimit|hash|alias|jobs|history|fd": Program(),
        "echo": Program(handler=_echo),
        "printf": Program(valued="-v", leading=True, handler=_printf),
        "cat": Program("read", handler=_cat),
        "man|nproc|tput|clear|wait|hostname": Program(),
        "md5sum|sha1sum|sha256sum|cksum|zcat|bat|hexdump": Program("read"),
        "less|more|tac|rev|wc|diff|cmp|comm|strings": Program("read", "-U -x"),
        "head|tail|od|nl|fold|shasum": Program("read", "-n -c -w -a -t -N --lines --bytes"),
        "cut|paste|column|join": Program("read", "-d -f -c -b -s --delimiter --fields"),
        "base64": Program("read", "-w", reads="-i", writes="-o"),
        "sort": Program("read", "-k -t -S -T --key", writes="-o --output"),
        "uniq|xxd": Program("read write", "-f -s -w -l -c -g"),
        "grep|egrep|fgrep": Program(
            "- read", _GREP, reads="-f --file", instead="-e -f --regexp --file", handler=_search
        ),
        "rg|ag": Program(
            "- read", f"{_GREP} {_RG}", reads="-f --file", instead="-e -f --regexp --files", handler=_search
        ),
        "jq": Program("- read", "--indent", reads="-f --from-file", instead="-f --from-file"),
        "sed|gsed": Program(valued="-e --expression -l", attached="-i", reads="-f --file", handler=_in_place),
        "yq": Program(valued="-o -p -I", handler=_in_place),
        "perl": Program(valued="-e -E", attached="-i -M -I -0", flags="opaque", handler=_in_place),
        "awk|gawk|mawk": Program(valued="-F -v -i", reads="-f", handler=_awk),
        "tee": Program(handler=_tee),
        "touch": Program(valued="-d -r -t", handler=_touch),
        "mkdir": Program(valued="-m", handler=_mkdir),
        "mktemp": Program(valued="-p --suffix", handler=_mktemp),
        "rm|unlink|rmdir|trash": Program("delete"),
        "shred": Program("delete", "-n -s"),
        "truncate": Program("write:replaces", "-s -r --size"),
        "chmod|chown|chgrp": Program(handler=_change_mode),
        "tar": Program(valued="-f --file -C --directory --exclude", handler=_tar),
        "cp": Program(valued="-t -S --target-directory", handler=partial(transfer, "copy")),
        "install": Program(valued="-t -m -o -g", handler=partial(transfer, "copy")),
        "mv": Program(valued="-t -S --target-directory", handler=partial(transfer, "move")),
        "ln": Program(valued="-t -S --target-directory", handler=partial(transfer, "link")),
        "rsync": Program(valued="-e -f --exclude --include --filter", dry="-n --dry-run", handler=_remote_copy),
        "scp": Program(valued="-P -i -o -F -J", handler=_remote_copy),
        "dd": Program(handler=_dd),
        "curl": Program(
            valued=f"{_DATA} -H --header -X --request -u --user -A -e -b -m --max-time -w --write-out --url --retry -x"
            " --connect-timeout --output-dir --cacert --resolve",
            writes="-o --output -c -D",
            handler=_download,
        ),
        "wget": Program(
            valued="-P -t -T --header --post-data --post-file", writes="-O --output-document -o", handler=_download
        ),
        "apply_patch|applypatch": Program(handler=_apply_patch),
        "patch": Program("write read", "-p -d", reads="-i --input", dry="--dry-run", handler=_unified_diff),
        "git apply": Program(
            "read", "-p -C --directory --exclude", dry="--cached --check --stat --numstat", handler=_unified_diff
        ),
    }
)
