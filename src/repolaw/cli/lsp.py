"""`repolaw lsp`."""

import gc
from importlib.util import find_spec
from typing import Annotated

import typer

from repolaw.model.errors import RepolawError

_HOW_TO_INSTALL = 'install repolaw with its extra `lsp`: in a clone of it, run `pip install ".[lsp]"`'


def lsp(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Show findings in an editor as you type.

    This is a language server, which the editor starts and talks to on standard input and output.
    It needs the extra `lsp`.
    """
    del stdio  # some editors pass it, and there is no other way to connect
    if find_spec("pygls") is None:
        raise RepolawError("the language server needs the package pygls, which is not installed", _HOW_TO_INSTALL)
    from repolaw.lsp.server import serve

    gc.enable()
    serve()
