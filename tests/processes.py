"""Running Storycut as a process of its own, as users do."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def start_storycut(*arguments, **options):
    command = [sys.executable, ROOT / "main.py", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, encoding="utf-8", **pipes, **options)


def run_storycut(*arguments, **options):
    process = start_storycut(*arguments, **options)
    stdout, stderr = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
