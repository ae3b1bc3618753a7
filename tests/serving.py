"""A real `polish serve` and a real browser, for the tests, the benchmark and the screenshot."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx2

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


@contextmanager
def serving(*arguments, **options):
    """Yield a client of a new server. Afterwards its `log` holds all else that the server said."""
    process = subprocess.Popen(
        [sys.executable, "-m", "polish_cli", "serve", "--port", "0", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    )
    client = httpx2.Client(timeout=120, trust_env=False)
    try:
        greeting = process.stdout.readline()
        assert "serving at" in greeting, greeting + process.stdout.read()
        client.base_url = re.search(r"http://\S+", greeting)[0]
        client.process = process
        yield client
    finally:
        client.close()
        process.terminate()
        client.log = process.communicate()[0]


@contextmanager
def browsing():
    """Yield headless Chromium. Playwright only drives it, and downloads no browser of its own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
