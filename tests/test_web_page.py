import io
import zipfile

import docx
import pytest
from playwright.sync_api import expect
from serving import CHROMIUM, browsing, serving

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
expect.set_options(timeout=60_000)

MARKS = "#sheet .insertion"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files)
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def session():
    with serving("--amount", "rich") as server, browsing() as browser:
        yield str(server.base_url), browser
    assert server.log == ""


@pytest.fixture
def page(session):
    """The page. A script error, a stray dialog or a request to elsewhere fails the test."""
    url, browser = session
    faults = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.on("request", lambda r: r.url.startswith((url, "data:", "blob:")) or faults.append(r))
        page.on("dialog", lambda box: (box.type == "alert" and faults.append(box), box.dismiss()))
        page.goto(url)
        expect(page.locator("[value=rich]")).to_be_checked()
        yield page
    assert not faults


def paste(page, text):
    page.fill("#text", text)
    page.click("#polish")
    settle(page)


def settle(page):
    expect(page.locator("#review")).to_have_attribute("aria-busy", "false")


def drop(page, files):
    page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])
    settle(page)


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    return started.value.suggested_filename, started.value.path().read_bytes()


def inserted(text, words):
    for offset, word in sorted(words.items(), reverse=True):
        text = text[:offset] + word + text[offset:]
    return text


def read_word(data):
    """Return the text with changes rejected, the text with them accepted, and the changes."""
    document = docx.Document(io.BytesIO(data))
    accepted = ("".join(each._p.xpath(".//w:t/text()")) for each in document.paragraphs)
    return (
        "".join(each.text + "\n" for each in document.paragraphs),
        "".join(line + "\n" for line in accepted),
        document.element.xpath("//w:ins//w:t/text()"),
    )


@pytest.mark.parametrize("extra", ["", "😀👨‍👩‍👧𠮷，"], ids=["plain", "emoji"])
def test_paste_change_one_drop_another_and_download(page, polisher, essay, extra):
    text = essay.replace("　　", f"　　{extra}")
    edits = polisher.polish(text, amount="rich").edits
    words = {edit.offset: edit.text for edit in edits}
    paste(page, text)
    expect(page.locator(MARKS)).to_have_text(list(words.values()))
    assert page.text_content("#sheet") == inserted(text, words)

    changed = max(n for n, edit in enumerate(edits) if edit.alternatives)
    page.locator(MARKS).nth(changed).click()
    expect(page.locator("#card .head")).to_have_text(edits[changed].head)
    page.locator("#alternatives button").nth(1).click()
    words[edits[changed].offset] = edits[changed].alternatives[0]
    page.locator(MARKS).first.click()
    page.click("#drop-it")
    del words[edits[0].offset]
    expect(page.locator("#summary")).to_have_text(f"{len(edits)} 处建议，保留 {len(words)} 处")

    expected = inserted(text, words)
    assert download(page, "#download-text") == ("作文（润色）.txt", expected.encode())
    name, data = download(page, "#download")
    assert name == "作文（润色）.docx"
    assert read_word(data) == (text, expected, list(words.values()))
    page.click("#copy")
    expect(page.locator("#toast")).to_have_text("已复制")
    assert page.evaluate("navigator.clipboard.readText()") == expected


def test_the_keyboard_alone_reviews_and_choices_are_not_lost(page, polisher, essay):
    edits = polisher.polish(essay, amount="rich").edits
    number = next(n for n, edit in enumerate(edits) if n and edit.alternatives)
    paste(page, essay)
    page.focus("#back")
    for key in ["Tab", "Enter", "Delete", *["ArrowRight"] * number, "ArrowDown", "Enter", "Escape"]:
        page.keyboard.press(key)
    expect(page.locator("#keep")).to_have_count(0)
    page.click("#back")  # asks first, and is answered no
    for amount in ("light", "rich"):
        page.check(f"[value={amount}]")
        settle(page)
        expect(page.locator(MARKS)).to_have_count(len(polisher.polish(essay, amount=amount).edits))
    expect(page.locator("#sheet .dropped")).to_have_text([edits[0].text])
    expect(page.locator(MARKS).nth(number)).to_have_text(edits[number].alternatives[0])


def test_a_class_is_reviewed_and_downloaded_as_one_zip(page, polisher, essay):
    document, buffer = docx.Document(), io.BytesIO()
    for line in essay.splitlines():
        document.add_paragraph(line)
    document.save(buffer)
    notepad = essay.replace("\n", "\r\n")
    files = {"10 号.txt": notepad.encode("gb18030"), "2 号.docx": buffer.getvalue()}
    drop(page, {**files, "3 号.docx": b"broken", "~$2 号.docx": b"lock"})
    expect(page.locator("#list .name")).to_have_text(["2 号.docx", "3 号.docx", "10 号.txt"])
    page.locator(MARKS).first.click()
    page.click("#drop-it")
    page.click("#list .failed")
    expect(page.locator("#sheet .error")).to_contain_text("3 号.docx: damaged")

    archive = zipfile.ZipFile(io.BytesIO(download(page, "#zip")[1]))
    expect(page.locator("#toast")).to_contain_text("1 个文件")
    assert sorted(archive.namelist()) == list(files)
    assert archive.read("10 号.txt").decode("gb18030") == (
        polisher.polish(notepad, amount="rich").text
    )
    words = {edit.offset: edit.text for edit in polisher.polish(essay, amount="rich").edits[1:]}
    assert read_word(archive.read("2 号.docx")) == (
        essay,
        inserted(essay, words),
        [*words.values()],
    )


def test_markup_in_essays_and_names_stays_text(page, essay):
    drop(page, {f"{MARKUP}.txt": (essay + MARKUP).encode(), f"{MARKUP}2.docx": b"broken"})
    for each in page.locator("#list button").all():
        each.click()
        for place in ("#sheet", "#name", "#list"):
            expect(page.locator(place)).to_contain_text(MARKUP)
        expect(page.locator("main img, main script")).to_have_count(0)


def test_the_sentence_view(page):
    page.click("nav >> text=单个句子")
    page.click("#polish-sentence")
    expect(page.locator("#error")).to_have_text("请先填写原句。")
    page.fill("#source", f"😀阳光洒在湖面上，柳枝在风中摆动。{MARKUP}")
    page.press("#source", "Enter")
    expect(page.locator("#polished ins").first).to_be_visible()
    shown = page.text_content("#polished")
    for word in page.locator("#polished ins").all_text_contents():
        shown = shown.replace(word, "")
    assert shown == page.input_value("#source")
    expect(page.locator("#phrases")).to_contain_text("的阳光")
    underlines = page.locator("#sentence-legend .insertion").evaluate_all(
        "nodes => nodes.map(node => getComputedStyle(node).textDecorationStyle)"
    )
    assert underlines == ["solid", "wavy"]


def test_empty_busy_and_error_states_in_english(page):
    page.click("#polish")
    expect(page.locator("#error")).to_contain_text("请先粘贴作文")
    page.click("#language")
    expect(page.locator("#error")).to_contain_text("Paste an essay")

    held = []
    page.route("**/api/review", lambda route: held.append(route), times=1)
    page.fill("#text", "Nothing to polish here.")
    page.click("#polish")
    expect(page.locator("#summary")).to_have_text("Polishing…")
    while not held:
        page.wait_for_timeout(20)
    held[0].abort()
    expect(page.locator("#sheet")).to_contain_text("polish serve is still running")
    page.click("text=Try again >> nth=-1")
    expect(page.locator("#card")).to_contain_text("no place for a modifier")
    page.click("#back")
    expect(page.locator("#text")).to_have_value("Nothing to polish here.")
    page.reload()
    expect(page.locator("#polish")).to_have_text("Polish")


def test_a_phone_shows_the_word_above_its_card_without_sideways_scrolling(page, essay):
    page.set_viewport_size({"width": 320, "height": 640})
    drop(page, {f"{'很长的名字' * 9}{n}.txt": (essay + "x" * 99).encode() for n in range(3)})
    page.locator(MARKS).last.click()
    mark, card = page.locator(MARKS).last.bounding_box(), page.locator("#card").bounding_box()
    assert 0 <= mark["y"] <= card["y"] - mark["height"]
    for _ in ("Chinese", "English"):
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        page.click("#language")


def test_the_api_documentation_needs_no_network(page):
    page.click("footer a")
    expect(page.locator(".opblock").first).to_contain_text("/api/polish")
