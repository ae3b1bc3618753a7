"""Retake web.png and web-sentence.png: python docs/images/screenshot.py

Needs the [dev] extra, chromium on PATH and Chinese fonts (Debian's fonts-noto-cjk).
"""

import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from serving import browsing, serving  # noqa: E402

with serving() as server, browsing() as browser:
    page = browser.new_page(viewport={"width": 1120, "height": 700}, device_scale_factor=1.5)
    page.goto(str(server.base_url))
    page.fill("#text", (ROOT / "examples/essay.txt").read_text("utf-8"))
    page.click("#polish")
    page.locator("#sheet .retrieved", has_text="的").first.click()
    page.screenshot(path=HERE / "web.png", full_page=True)

    page.click("[href='#sentence']")
    page.click("#sentence-example")
    page.wait_for_selector("#phrases dd")
    page.mouse.move(0, 0)
    page.screenshot(path=HERE / "web-sentence.png", full_page=True)
