import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from polish_cli import Polisher

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# A developer's own preferences must not reach the tests.
os.environ["POLISH_CONFIG"] = os.devnull
os.environ.pop("POLISH_MODEL", None)
# Test files run side by side, and spinning thread pools would starve each other.
os.environ["OMP_NUM_THREADS"] = "1"
# Hundreds of processes would each compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

COMMAND = [sys.executable, "-m", "polish_cli"]
ESSAY = Path(__file__).parent.parent / "examples" / "essay.txt"


def run(*arguments, stdin=b"", cwd=None, env=None):
    """Run the real command line. `out` and `err` are its two streams as text."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
    )
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
    return done


def assert_refused(done, *causes):
    """A refusal is exit status 2 and one line, which names the cause."""
    assert done.returncode == 2, done.err
    assert len(done.err.splitlines()) == 1, done.err
    assert all(cause in done.err for cause in causes), done.err


@pytest.fixture(scope="session")
def polisher():
    return Polisher()


@pytest.fixture(scope="session")
def essay():
    return ESSAY.read_text("utf-8")
