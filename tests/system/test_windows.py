"""Windows is stood in for by its name, and by taking away the modules that it lacks."""

import subprocess
import sys

import pytest

AS_WINDOWS = """
import os, signal, sys
sys.platform = "win32"
sys.modules.update(dict.fromkeys(["fcntl", "pwd", "resource"]))
del os.getuid, signal.SIGALRM
from repolaw import cli
cli.main()
"""


@pytest.mark.parametrize("arguments", [["check"], ["--help"], ["init"], ["hook", "claude"]], ids=" ".join)
def test_on_windows_a_command_says_so_and_exits_2(repo, arguments):
    command = [sys.executable, "-c", AS_WINDOWS, *arguments]
    done = subprocess.run(command, cwd=repo.root, input="", capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr == "Windows is not supported, but repolaw works under WSL.\n"
    assert done.stdout == ""
