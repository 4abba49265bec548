"""The built app in Chromium. Everything but dropping a file is done with the keyboard: no test clicks."""

import io
import re
import shutil
from pathlib import Path

import openpyxl
import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.edgar import serving_edgar
from tests.support.market import serving_market
from tests.support.programs import missing
from tests.support.serving import TOKEN, serving

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 720}
PATIENCE = 60_000  # milliseconds
IN_VIEW = 0.6  # of a highlight: a line of text may be wider than a phone


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not (program and AXE.exists()):
        missing("needs chromium on the PATH, and `npm ci` in frontend/")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a page of a server. In the end, no script has failed and nothing was asked of any other host."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(PATIENCE)

    def visit(server, path="", size=LAPTOP):
        page, own = context.new_page(), str(server.base_url).rstrip("/")
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(own) or faults.append(sent.url))
        page.set_viewport_size(size)
        page.goto(f"{own}/{path}")
        return page

    yield visit
    context.close()
    assert faults == []


def reach(target):
    """Press Tab, or Shift+Tab, until the target has the focus."""
    expect(target).to_be_visible()
    way = """target => target === document.activeElement ? null :
        target.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
        ? "Shift+Tab" : "Tab"
    """
    for _ in range(80):
        if not (key := target.evaluate(way)):
            return
        target.page.keyboard.press(key)
    pytest.fail(f"The keyboard does not reach {target}")


def press(target, key="Enter"):
    reach(target)
    target.page.keyboard.press(key)


def write(field, text):
    press(field, "ControlOrMeta+a")
    field.page.keyboard.insert_text(text)


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def go(page, name):
    press(page.get_by_role("navigation").get_by_role("link", name=name))


def ask(page, question):
    write(page.get_by_label("Question", exact=True), question)
    page.keyboard.press("Enter")
    answer = page.get_by_role("article").filter(has=page.get_by_role("heading", name=question)).locator(".answer")
    expect(answer).to_be_visible()
    return answer


def choose(chooser, files):
    with chooser.page.expect_file_chooser() as opened:
        press(chooser)
    opened.value.set_files(files)


def drop(place, name, text):
    carrying = "([name, text]) => { const c = new DataTransfer(); c.items.add(new File([text], name)); return c }"
    place.dispatch_event("drop", {"dataTransfer": place.page.evaluate_handle(carrying, [name, text])})


def saved(exporter):
    with exporter.page.expect_download() as download:
        press(exporter)
    return Path(download.value.path()).read_bytes()


def assert_accessible(page):
    """No serious finding of axe's, and nothing that makes the page scroll sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    findings = page.evaluate("axe.run({iframes: false, resultTypes: ['violations']})")["violations"]
    serious = [each for each in findings if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"]) for each in serious for node in each["nodes"]] == []
    assert page.evaluate("[...document.querySelectorAll('html, main')].every(e => e.scrollWidth <= e.clientWidth)")


def printed_under(highlights, pdf, page_number, whole_line=False):
    """The PDF's own text at the places where the browser has drawn highlights on its picture."""
    expect(highlights.first).to_be_in_viewport(ratio=IN_VIEW)
    picture = highlights.page.get_by_alt_text(f"Page {page_number} of").bounding_box()
    page = pypdfium2.PdfDocument(pdf.read_bytes())[page_number - 1]
    (width, height), texts = page.get_size(), []
    for box in (each.bounding_box() for each in highlights.all()):
        left, right = ((x - picture["x"]) / picture["width"] * width for x in (box["x"], box["x"] + box["width"]))
        top, bottom = (
            (1 - (y - picture["y"]) / picture["height"]) * height for y in (box["y"], box["y"] + box["height"])
        )
        texts.append(page.get_textpage().get_text_bounded(0 if whole_line else left, bottom + 1, right, top - 1))
    return " ".join(" ".join(texts).split())


def marks(page, kind):
    found = page.frame_locator("iframe").locator(f"[data-tieout={kind}]")
    expect(found.first).to_be_in_viewport(ratio=IN_VIEW)
    return found


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_upload_a_pdf_ask_and_open_a_figure_at_its_cell(visit, empty_server, demo_10q, size):
    page = visit(empty_server, size=size)
    press(page.get_by_role("link", name="Add filings"))
    choose(button(page, "Choose files"), demo_10q)
    expect(page.get_by_text("Added as tarnwick-10-q-2024-q3")).to_be_visible()
    assert_accessible(page)

    go(page, "Ask")
    answer = ask(page, "What was the gross margin in Q3 2024?")
    expect(answer.locator(".value")).to_have_text("38.3%")
    press(answer.locator(".badge summary"))
    expect(answer.get_by_role("term")).to_contain_text(["Grounding", "Numeric", "Temporal", "Citation", "Entropy"])
    assert_accessible(page)

    press(figure := button(answer, "125,900"))
    assert printed_under(page.locator(".highlight"), demo_10q, 2) == "125,900"
    assert printed_under(page.locator(".highlight"), demo_10q, 2, whole_line=True) == "Gross profit 125,900"
    assert_accessible(page)
    press(button(page, "Next source"))
    expect(page.locator(".cited")).to_contain_text("$328,700,000")
    press(button(page, "Zoom in"))
    assert printed_under(page.locator(".highlight"), demo_10q, 2) == "$328,700"
    press(button(page, "Next page"))
    expect(page.get_by_alt_text("Page 3 of")).to_be_visible()
    expect(page.locator(".highlight")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(figure).to_be_focused()

    quote = ask(page, "Why did net sales rise?").locator(".sources button").first
    number, words = int(re.search(r"page\s(\d+)", quote.text_content())[1]), quote.locator("q").text_content()
    press(quote)
    assert printed_under(page.locator(".highlight"), demo_10q, number) == words


def test_a_workbooks_link_opens_its_figure(visit, server):
    cited = server.post("/statements", json={"company": "TRNW"}).json()[0]["rows"][0]["cells"][-1]["citations"][0]
    page = visit(server, f"#/source/{cited['id']}")
    expect(marks(page, "figure")).to_contain_text("1,284,600")


def test_upload_html_ask_and_open_a_figure_at_its_cell(visit, empty_server, demo_10k):
    page = visit(empty_server, "#/library")
    choose(button(page, "Choose files"), demo_10k)
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        press(page.get_by_role("link", name="Ask about tarnwick-10-k-2024"))

        press(button(ask(page, "What was capex in 2023?").locator(".sources"), re.compile("Purchases of property")))
        cell = marks(page, "figure")
        row = cell.locator("xpath=ancestor::tr").locator("td").all_inner_texts()
        assert row[0].startswith("Purchases of property") and row[1:3] == ["(58,300)", cell.inner_text()]
        assert_accessible(page)
        press(button(page, "Close the source"))

        press(ask(page, "How many employees did it have in 2024?").locator(".value"))
        expect(marks(page, "figure")).to_have_text("4,350")
        expect(marks(page, "sentence")).to_have_text(re.compile("^As of December 31, 2024, we had .* United States.$"))
        page.keyboard.press("Escape")
        go(page, "Library")


def test_a_conversation_that_is_opened_again_keeps_its_filings_and_the_turns_of_another_tab(visit, server):
    line = {"question": "Net sales in Q3 2024?", "documents": ["tarnwick-10-q-2024-q3"]}
    conversation = server.post("/app/conversations", json=line).json()["conversation"]
    page = visit(server, f"#/ask/{conversation}")
    expect(page.locator(".answer")).to_have_count(1)
    server.post("/app/conversations", json=line | {"question": "Gross profit?", "conversation": conversation})
    answer = ask(page, "And the gross margin?")
    expect(page.locator(".answer")).to_contain_text(["$328.7 million", "$125.9 million", "38.3%"])
    assert b"And the gross margin?" in saved(button(answer, "Export as CSV"))
    assert server.get(f"/app/conversations/{conversation}").json()[-1]["documents"] == line["documents"]

    server.delete("/documents/tarnwick-10-q-2024-q3")
    page.reload()
    write(page.get_by_label("Question", exact=True), "And net income?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no document or file named tarnwick-10-q-2024-q3")
    press(page.locator(".composer summary"))
    press(page.get_by_label("tarnwick-10-k-2024"), "Space")
    expect(ask(page, "Gross margin in 2024?")).to_contain_text("38.0%")


def test_a_conversation_with_a_chart_is_kept_across_reloads_and_exported(visit, empty_server):
    page = visit(empty_server)
    expect(page.get_by_text("Your library is empty")).to_be_visible()
    assert_accessible(page)
    press(button(page, "Load the demo"))
    press(button(page, re.compile("A trend")))
    bars = page.locator(".chart button")
    expect(bars.locator("b")).to_have_text(["$1,065.8M", "$1,172.3M", "$1,284.6M"])
    heights = [bar.bounding_box()["height"] for bar in bars.locator("i").all()]
    assert heights[0] / heights[2] == pytest.approx(1065.8 / 1284.6, abs=0.005)
    press(bars.nth(1))
    expect(marks(page, "figure")).to_have_text("$1,172,300")
    page.keyboard.press("Escape")

    ask(page, "Gross margin in 2024?")
    declined = ask(page, "How many pumps did Tarnwick ship in 2024?")
    press(declined.get_by_text("Show what comes closest"))
    expect(declined.locator(".sources").last).to_contain_text("pumps")
    assert_accessible(page)

    page.reload()
    expect(page.locator(".answer")).to_contain_text(["$1,284.6 million", "38.0%", "No answer"])
    book = openpyxl.load_workbook(io.BytesIO(saved(button(page.locator(".answer").nth(1), "Export as Excel"))))
    assert any(cell.data_type == "f" and "Inputs!" in cell.value for row in book.worksheets[0] for cell in row)
    assert {"Gross profit", "Net sales", "tarnwick-10-k-2024"} <= {cell.value for row in book["Inputs"] for cell in row}

    press(button(page, "Remove this conversation"))
    press(button(page.get_by_role("dialog"), "Remove"))
    for number in range(4):  # what a new conversation suggests, the demo can answer
        press(page.locator(".opening button").nth(number))
        expect(page.locator(".answer")).to_contain_text("Reliable")
        go(page, "Ask")
    assert len(empty_server.get("/app/conversations").json()) == 4


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_check_a_draft(visit, server, size):
    draft = "📈 Net sales were $1,284.6 million in 2024. Gross margin was 36.7% in 2024.\nIt opened a plant in Peru."
    page = visit(server, "#/check", size)
    if size == PHONE:
        write(page.get_by_role("textbox", name="Draft"), draft)
    else:
        choose(button(page, "Upload a draft"), {"name": "memo.md", "mimeType": "text/plain", "buffer": draft.encode()})
        expect(page.get_by_role("textbox", name="Draft")).to_have_value(draft)
        choose(button(page, "Upload a draft"), {"name": "blank.md", "mimeType": "text/plain", "buffer": b"\n"})
        expect(page.get_by_role("alert")).to_contain_text("holds no text")
    expect(page.get_by_role("textbox", name="Draft")).to_have_value(draft)
    assert_accessible(page)
    press(button(page, "Check the draft"))

    expect(page.get_by_role("heading", name="It does not tie out")).to_be_focused()
    page.reload()
    expect(page.locator(".claim.good")).to_have_text("$1,284.6 million")
    expect(page.locator(".claim.bad")).to_have_text("36.7%")
    expect(page.locator(".claim.bad + ins")).to_have_text("38.0%")
    expect(page.locator(".claim.unsure")).to_have_text("It opened a plant in Peru")
    assert_accessible(page)
    press(page.locator(".claim.bad"))
    expect(marks(page, "figure")).to_have_text("488,100")
    page.keyboard.press("Escape")
    assert "gross margin for fiscal 2024 is 38.0%" in saved(button(page, "Export as Report")).decode()
    press(button(page, "Edit the draft"))
    page.reload()
    expect(page.get_by_role("textbox", name="Draft")).to_have_value(draft)


def test_a_definition_goes_into_a_table_and_its_export(visit, server):
    page = visit(server, "#/definitions")
    write(page.get_by_label("Name", exact=True), "owner profit")
    write(page.get_by_label("Formula", exact=True), "turnips - capex")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("turnips")
    write(page.get_by_label("Formula", exact=True), "net_income - capex")
    page.keyboard.press("Enter")
    expect(button(page, "Edit owner profit")).to_be_visible()
    assert_accessible(page)

    go(page, "Tables")
    write(page.get_by_label("Add a metric"), "owner profit")
    write(page.get_by_label("Periods"), "FY2015, FY2024, Q4FY2024")
    press(button(page, "Build the table"))
    cells = page.get_by_role("row").filter(has_text="Revenue").get_by_role("cell")
    expect(cells).to_contain_text(["[1]", "$1,284,600", "$336,400*"])
    expect(page.get_by_role("row").filter(has_text="Owner profit")).to_contain_text("$74,000")
    for words in ("Fiscal year ends in December", "fiscal 2015", "House definition", "* Derived"):
        expect(page.locator(".block")).to_contain_text(words)
    assert_accessible(page)
    book = openpyxl.load_workbook(io.BytesIO(saved(button(page, "Export as Excel"))))
    assert sum(cell.data_type == "f" for row in book.worksheets[0] for cell in row) >= 12
    assert b",336400000,USD,yes," in saved(button(page, "Export as CSV"))
    press(button(cells, "$336,400"))
    expect(page.get_by_role("complementary")).to_contain_text("1,284,600 - 948,200")

    page.keyboard.press("Escape")
    page.set_viewport_size(PHONE)
    assert_accessible(page)


def test_browse_the_ledger_and_search(visit, server):
    page = visit(server, "#/ledger/tarnwick-10-k-2024")
    expect(page.get_by_text(f"{server.get('/documents').json()[0]['facts']} facts")).to_be_visible()
    write(page.get_by_label("Filter the facts"), "gross_profit 2022")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert_accessible(page)
    press(button(page, "379,400"))
    expect(marks(page, "figure")).to_have_text("379,400")
    page.keyboard.press("Escape")
    assert b"379400000" in saved(button(page, "Export as CSV"))

    press(button(page, "Ties"))
    write(page.get_by_label("Filter the ties"), "column total gross profit 2023")
    assert_accessible(page)
    press(button(page, "$430,400,000"))
    expect(marks(page, "figure")).to_have_text("430,400")

    go(page, "Search")
    write(page.get_by_label("Words"), "employees outside the United States")
    page.keyboard.press("Enter")
    press(button(page, re.compile("4,350 employees")))
    expect(marks(page, "sentence")).to_contain_text("4,350 employees")
    assert_accessible(page)


def test_type_a_ticker_cite_a_price_and_remove_the_filing(visit, empty_server, monkeypatch):
    with serving_edgar(monkeypatch), serving_market(monkeypatch):
        page = visit(empty_server, "#/library")
        write(page.get_by_label("Ticker or name"), "TRNW")
        page.keyboard.press("Enter")
        press(page.get_by_role("link", name="Ask about trnw-10-k-2025-02-21"))
        answer = ask(page, "What is Tarnwick's P/E at today's price?")
    press(button(answer, re.compile("data feed")).first)
    expect(page.get_by_role("complementary")).to_contain_text("it is on no page")

    go(page, "Library")
    press(button(page, "Remove trnw-10-k-2025-02-21"))
    assert_accessible(page)
    press(button(page.get_by_role("dialog"), "Remove"))
    expect(page.get_by_role("link", name="trnw-10-k-2025-02-21", exact=True)).to_have_count(0)
    page.go_back()
    press(button(answer, re.compile("trnw-10-k")).first)
    expect(page.get_by_role("alert")).to_contain_text("if its filing was removed, add it again")


def test_markup_from_a_filing_or_a_user_stays_text(visit, empty_server):
    live = "<img src=/live onerror=document.title='ran'>"
    filing = f"""<html><body><script>parent.document.title = 'ran'</script>{live}<p>(in millions)</p><table>
        <tr><td></td><td>2024</td></tr><tr><td>Rent {live.replace("<", "&lt;")}</td><td>$75</td></tr></table>"""
    page, asked = visit(empty_server, "#/library"), []
    page.on("request", lambda request: asked.append(request.url))
    drop(page.get_by_text("Drop filings here"), "live.html", filing)
    press(page.get_by_role("link", name="live", exact=True))
    expect(page.get_by_role("rowheader")).to_contain_text(live)
    press(button(page, "$75"))
    expect(marks(page, "figure")).to_have_text("$75")
    assert (
        "default-src 'none'"
        in empty_server.get(page.locator("iframe").get_attribute("src")).headers["content-security-policy"]
    )
    assert page.title() == "Ledger · tieout"
    go(page, "Ask")
    ask(page, f"Rent {live}?")
    assert page.title() == "Ask · tieout" and not [url for url in asked if url.endswith("/live")]


def test_sign_in_and_read_the_reference(visit, demo_folder):
    with serving(demo_folder, TOKEN) as server:
        page = visit(server, "docs")
        write(page.get_by_label("Token"), "wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
        assert_accessible(page)
        write(page.get_by_label("Token"), TOKEN)
        page.keyboard.press("Enter")

        paths = server.get("/openapi.json").json()["paths"]
        expect(page.locator("summary > code")).to_have_text([path for path in paths for _ in paths[path]])
        press(page.locator("summary").first)
        expect(page.locator("details[open]")).to_contain_text("Names, never paths")
        assert_accessible(page)

        go(page, "Ledger")
        press(page.locator(".figure").first)
        expect(marks(page, "figure")).to_be_visible()  # a frame cannot send the token, but has the cookie
