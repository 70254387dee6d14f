"""The programs that read, write and delete files."""

import os
import re
from functools import partial

from repolaw.actions import edits
from repolaw.actions.shell.calls import HOLE, Call, Options, Program, options_of, table
from repolaw.actions.shell.syntax import unescaped


def _echo(call: Call, options: Options) -> None:
    words, switches = call.words[1:], ""
    while words and re.fullmatch(r"-[neE]+", words[0]):
        switches += words.pop(0)
    call.stdout = (unescaped if "e" in switches else str)(" ".join(words)) + "\n" * ("n" not in switches)


def _printf(call: Call, options: Options) -> None:
    form, *values = options.operands or [""]
    if not options.given and not re.search(r"%[^s]", form.replace("%%", "")):
        form, call.stdout = unescaped(form), ""
        while True:
            call.stdout += re.sub(r"%[s%]", lambda m: "%" if m[0] == "%%" else values.pop(0) if values else "", form)
            if not values or "%s" not in form.replace("%%", ""):
                return


def _cat(call: Call, options: Options) -> None:
    call.stdout = call.stdin if options.operands in ([], ["-"]) and not options.given else None


def write(call: Call, word: str, text: str | None, append: bool) -> None:
    data = None if text is None or HOLE in text else text.encode(errors="replace")
    if append:
        call.touch("write", word, content=None if data is None else partial(edits.appended, call.path(word), data))
    else:
        call.touch("write", word, "replaces", content=data)


def _tee(call: Call, options: Options) -> None:
    call.stdout = call.stdin
    for word in options.operands:
        write(call, word, call.stdin, options.has("-a --append"))


def _touch(call: Call, options: Options) -> None:
    for word in options.operands:
        write(call, word, "", append=True)


def _mkdir(call: Call, options: Options) -> None:
    for word in options.operands:
        call.touch("write", word, "folder")


def _mktemp(call: Call, options: Options) -> None:
    if not options.has("-p --tmpdir") and (not options.operands or options.has("-t")):
        call.stdout = f"/tmp/tmp.{len(call.disk.changed)}.XXXXXX\n"
        call.disk.changed[call.stdout[:-1]] = "folder" if options.has("-d --directory") else "file"


def transfer(how: str, call: Call, options: Options) -> None:
    """cp, mv, ln and their like: into a folder if the last operand is one, else onto it."""
    into, sources = options.values("-t --target-directory"), options.operands
    if not into and len(sources) == 1 and how == "link":
        into = ["."]
    if not (words := [*sources, *into[-1:]])[1:]:
        return
    *sources, goal = words
    is_folder = bool(into) or len(sources) > 1 or goal.endswith("/") or call.disk.is_folder(call.path(goal))
    call.flags |= {f"fs.{how}"} if how != "link" else set()
    for source in sources:
        path = call.path(source)
        inside = is_folder and not options.has("-T --no-target-directory")
        name = "" if call.words[0] == "rsync" and source.endswith("/") else os.path.basename(source.rstrip("/"))
        target = os.path.join(goal, name) if inside else goal
        flags = ["folder"] * (how != "link" and call.disk.is_folder(path)) or ["replaces"]
        if how != "link":
            call.touch(*(("delete", source, "moved") if how == "move" else ("read", source)))
        call.touch("write", target, *flags, content=path if how != "link" else None)


def _remote_copy(call: Call, options: Options) -> None:
    remote = [word for word in options.operands if re.match(r"[\w.@-]+:", word)]
    if not remote:
        call.flags |= {"opaque"} if options.has("--delete --remove-source-files") else set()
        return transfer("copy", call, options)
    *sources, goal = options.operands
    for word in remote:
        call.do("send", word, *["uploads"] * (word == goal))
    for word in [word for word in sources if word not in remote]:
        call.touch("read", word)
    if goal not in remote:
        is_folder = call.disk.is_folder(call.path(goal))
        call.touch("write", os.path.join(goal, re.split("[:/]", sources[0])[-1]) if is_folder and sources else goal)
    return None


def _in_place(call: Call, options: Options) -> None:
    """BSD's sed takes the backup's ending as a word of its own."""
    endings, operands = options.values("-i --in-place"), list(options.operands)
    if endings == [""] and call.words[0] != "perl" and operands and re.fullmatch(r"(\.\w+)?", operands[0]):
        endings = [operands.pop(0)] if not operands[0] or not options.has("-e") or operands[1:] else endings
    for word in operands[not options.has("-e -f --expression --file" + " -E" * (call.words[0] == "perl")) :]:
        call.touch("read", word)
        for ending in filter(None, endings):
            call.touch("write", word + ending, content=call.path(word))
        if endings:
            call.touch("write", word)


def _awk(call: Call, options: Options) -> None:
    program, *rest = [""] * options.has("-f") + options.operands or [""]
    if options.has("-f") or re.search(r"system\s*\(|print[^;}]*(>\s*\S|\|)|\|\s*getline", program):
        call.flags.add("opaque")
    for word in [word for word in rest if not re.match(r"\w+=", word)]:
        for kind in ("read", "write")[: 1 + ("inplace" in options.values("-i"))]:
            call.touch(kind, word)


def _search(call: Call, options: Options) -> None:
    recursive = call.words[0] in ("rg", "ag") or options.has("-r -R --recursive")
    if recursive and call.stdin is None and len(options.operands) == (not options.has("-e -f --regexp --files")):
        call.touch("read", ".")


def _change_mode(call: Call, options: Options) -> None:
    """A mode such as `-x` looks like an option."""
    for word in options.operands[not options.has("-r -w -x --reference") :]:
        call.touch("write", word, content=call.path(word))


def _tar(call: Call, options: Options) -> None:
    """Its first word may be options with no dash."""
    if call.words[1:] and not call.words[1].startswith("-"):
        options = options_of(["-" + call.words[1], *call.words[2:]], "-f -C --directory --exclude")
    packs = options.has("-c --create -r -u")
    for word in options.values("-f --file"):
        call.touch("write" if packs else "read", word)
    for word in options.operands if packs else ():
        call.touch("read", os.path.join(*options.values("-C --directory")[-1:], word))
    call.flags |= {"opaque"} if options.has("-x --extract --remove-files") else set()


def _dd(call: Call, options: Options) -> None:
    for name, _, word in (operand.partition("=") for operand in options.operands):
        if name in ("if", "of"):
            call.touch(*(("read", word) if name == "if" else ("write", word, "replaces")))


def _download(call: Call, options: Options) -> None:
    data = options.values("-d --data --data-binary --data-raw --data-urlencode --json -F --form")
    sent = [
        *options.values("-T --upload-file --post-file"),
        *(m[1] for d in data if (m := re.match(r"(?:\w+=)?@([^;]+)", d))),
    ]
    for word in sent:
        call.touch("read", word)
    for url in [*options.operands, *options.values("--url")]:
        call.do("send", url, *["uploads"] * bool(data or sent or options.has("--post-data")))
        is_curl = call.words[0] == "curl"
        if options.has("-O --remote-name") if is_curl else not options.has("-O --output-document --spider"):
            name = os.path.basename(url.partition("?")[0]) or "index.html"
            call.touch("write", os.path.join(*options.values("-P --output-dir")[-1:], name))


def _patch(call: Call, options: Options) -> None:
    text = options.operands[0] if options.operands else call.stdin or HOLE
    effects = edits.patch(text, call.path) if HOLE not in text else []
    call.effects += effects
    call.flags |= set() if effects else {"opaque"}


def _unified(call: Call, options: Options) -> None:
    """`patch` and `git apply`: which files, where the patch is in the line."""
    call.flags.add("opaque")
    for old, new in re.findall(r"(?m)^--- (?:a/)?(\S+).*\n\+\+\+ (?:b/)?(\S+)", call.stdin or ""):
        call.touch(*(("delete", old) if new == "/dev/null" else ("write", new)))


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
        "apply_patch|applypatch": Program(handler=_patch),
        "patch": Program("write read", "-p -d", reads="-i --input", dry="--dry-run", handler=_unified),
        "git apply": Program(
            "read", "-p -C --directory --exclude", dry="--cached --check --stat --numstat", handler=_unified
        ),
    }
)
