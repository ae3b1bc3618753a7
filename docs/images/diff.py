"""Retake diff.png from the real command's output: python docs/images/diff.py

Needs what screenshot.py does.
"""

import html
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from serving import browsing  # noqa: E402

STYLE = """
pre { margin: 0; padding: 22px 26px; width: 760px; white-space: pre-wrap; background: #1d2025;
      color: #e3e5e8; font: 17px/1.7 "Noto Sans Mono CJK SC", monospace }
ins { color: #7ddc8c; font-weight: bold; text-underline-offset: 4px }
"""

command = [sys.executable, "-m", "polish_cli", "--diff", "--color", "always", "--no-config"]
output = subprocess.check_output([*command, ROOT / "examples/essay.txt"], encoding="utf-8")
marked = re.sub("\x1b\\[[0-9;]+m(.*?)\x1b\\[0m", r"<ins>\1</ins>", html.escape(output))
with browsing() as browser:
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(f"<style>{STYLE}</style><pre>$ cat essay.txt | polish --diff\n{marked}</pre>")
    page.locator("pre").screenshot(path=HERE / "diff.png")
