"""curl and wget."""

import os
import re

from repolaw.actions.shell.calls import Call, Handler
from repolaw.model.options import Options

_GRAPHQL_DELETION = r"\bmutation\b[^{]*\{\s*(delete|\w+Delete\b)"
_DATA_FROM_FILE = r"(?:\w+=)?@([^;]+)"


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
    method = options.last("-X --request --method").upper()
    if method == "DELETE" or any(re.search(_GRAPHQL_DELETION, value) for value in data):
        flags.append("deletes")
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


HANDLERS: dict[str, Handler] = {"download": _download}
