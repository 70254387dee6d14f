"""`repolaw server`."""

import typer

from repolaw.cli import console, options
from repolaw.server import control

_NOT_RUNNING = "The server is not running.\n"

app = typer.Typer(no_args_is_help=True, help="Show or stop the process that speeds up the agent hook.")


@app.command()
def status(format: options.Format = "text") -> None:
    """Show whether this repository's server is running. The hook starts it when needed."""
    as_json = console.wants_json(format)
    root = console.root()
    found = control.status(root)
    if as_json:
        from repolaw.report import json

        console.finish(json.dumps({"running": found.pid is not None, "root": root, **found._asdict()}))
    if found.pid is None:
        console.finish(_NOT_RUNNING)
    lines = [f"The server is running, with pid {found.pid}.", f"  root: {root}", f"  socket: {found.socket}"]
    if not found.answers:
        lines.append("It does not answer, so the next hook call will replace it.")
    console.finish_lines(lines)


@app.command()
def stop() -> None:
    """Stop this repository's server. The next hook call starts another, unless REPOLAW_NO_SERVER=1."""
    if pid := control.stop(console.root()):
        console.finish(f"Stopped the server, which had pid {pid}.\n")
    console.finish(_NOT_RUNNING)
