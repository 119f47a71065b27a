"""The command line, run as a user would run it."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "streamseg"]


def environment(**changes):
    return os.environ | {"PYTHONPATH": str(ROOT)} | changes


def cache_in(folder):
    """The environment variables that move the cache, on every system."""
    return dict.fromkeys(("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))


def start(*arguments, **options):
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment()}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, encoding="utf-8", **defaults | options)


def finish(*arguments, input=None, **options):
    """The exit status, stdout and stderr."""
    with start(*arguments, stdin=subprocess.PIPE, **options) as process:
        out, err = process.communicate(input, timeout=300)
    return process.returncode, out, err


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def scores(result):
    """All that a run found, without its timings. `result` is a Result or its JSON."""
    plain = result if isinstance(result, dict) else result.as_dict()
    return [{k: v for k, v in learner.items() if k != "seconds"} for learner in plain["learners"]]
