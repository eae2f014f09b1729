"""The pages in a real browser, at a phone's width and a desktop's.

To keep a picture of each page, set CURVEPROOF_SCREENSHOTS to a folder.
"""

import os
import re
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from curveproof.conformance.report.forms.html import to_html
from curveproof.conformance.report.model import read_report
from curveproof.vectors.operations import all_operations
from tests.service.harness import right, wait_for, wrong
from tests.support import ROOT, needs

pytestmark = [pytest.mark.slow, needs("chromium", "chromedriver")]

MARKUP = "<img src=x onerror=alert(1)>"
# The browser logs the status of a refused form as an error. The tests expect those.
REFUSED_FORM = re.compile(r"/(check|validate) - .* 4\d\d ")


NARROW, WIDE = 375, 1280


def set_width(browser, width):
    metrics = {"width": width, "height": 1300, "deviceScaleFactor": 1, "mobile": width == NARROW}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for switch in ("headless", "no-sandbox", "disable-background-networking"):
        options.add_argument(f"--{switch}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        set_width(driver, NARROW)
        yield driver


def text(browser):
    return browser.execute_script("return document.querySelector('main')?.innerText ?? ''")


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def tab_to(browser, name):
    for _ in range(40):
        press(browser, Keys.TAB)
        if browser.switch_to.active_element.accessible_name.startswith(name):
            return
    pytest.fail(f"the keyboard does not reach {name}")


def check_page(browser, name):
    """Asserts that the page fits the screen, loads cleanly, and labels its controls."""
    for width in (WIDE, NARROW):
        set_width(browser, width)
        if folder := os.environ.get("CURVEPROOF_SCREENSHOTS"):
            browser.save_screenshot(f"{folder}/{name}-{width}.png")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    errors = [entry["message"] for entry in browser.get_log("browser")]
    assert [error for error in errors if not REFUSED_FORM.search(error)] == []
    controls = browser.find_elements(By.CSS_SELECTOR, "input:not([type=hidden]), select, textarea")
    assert all(control.accessible_name for control in controls)


def test_from_search_to_a_case_by_keyboard(browser, shared):
    browser.get(shared.url)
    check_page(browser, "catalogue")
    tab_to(browser, "Search")
    press(browser, "prime256", Keys.ENTER)
    wait_for(lambda: "1 curve\n" in text(browser))
    tab_to(browser, "secp256r1")
    press(browser, Keys.ENTER)
    wait_for(lambda: "Audited properties" in text(browser))
    assert "FIPS 186" in text(browser)
    check_page(browser, "curve")

    browser.find_element(By.LINK_TEXT, "ecdh").click()
    browser.find_element(By.ID, "flag").send_keys("off-curve", Keys.TAB, Keys.ENTER)
    wait_for(lambda: "flag=off-curve" in browser.current_url and "cases" in text(browser))
    cards = [card.text for card in browser.find_elements(By.CLASS_NAME, "card")]
    assert cards
    assert all(card.startswith("invalid") and "off-curve: " in card for card in cards)
    browser.find_element(By.TAG_NAME, "summary").click()
    check_page(browser, "suite")


def test_the_home_page_leads_to_the_usual_curves_and_an_example(browser, shared):
    browser.get(shared.url)
    headings = [heading.text for heading in browser.find_elements(By.TAG_NAME, "h3")]
    assert headings[:4] == ["P-256", "X25519", "Ed25519", "secp256k1"]
    tab_to(browser, "Run the example")
    press(browser, Keys.ENTER)
    wait_for(lambda: "Points are not checked to be on the curve" in text(browser))
    assert "secp256r1/ecdh/invalid-curve/" in text(browser)
    check_page(browser, "example")


def test_a_report_opens_with_a_summary_whose_links_unfold_the_rest(browser, tmp_path):
    report = read_report(ROOT / "tests/released/fbd0140/report.json")
    page = tmp_path / "report.html"
    page.write_text(to_html(report))
    browser.get(page.as_uri())
    check_page(browser, "folded-report")
    assert len(browser.find_elements(By.CSS_SELECTOR, ".cp-causes a")) == len(report.causes) > 1
    assert "Coverage:" in text(browser)
    assert browser.execute_script("return document.body.scrollHeight") < 3000

    last = report.causes[-1]
    assert last.replay not in text(browser)
    browser.find_element(By.LINK_TEXT, last.title).click()
    assert wait_for(lambda: last.replay in text(browser))


def test_from_the_operations_to_one_and_its_cases(browser, shared):
    browser.get(f"{shared.url}/operations")
    check_page(browser, "operations")
    browser.find_element(By.LINK_TEXT, "xdh").click()
    wait_for(lambda: "32 bytes, little-endian" in text(browser))
    check_page(browser, "operation")
    browser.find_element(By.LINK_TEXT, "All cases on curve25519").click()
    assert wait_for(lambda: "what xdh takes and gives" in text(browser))


def test_every_operation_has_a_page(shared):
    for name in {operation.name for operation in all_operations()}:
        assert f"/{name}/" in shared.http.get(f"/operations/{name}").text  # in its example's id
    assert shared.http.get("/operations/ecdg").status_code == 404


def test_validating_a_file(browser, shared, tmp_path):
    file = tmp_path / "add.json"
    good = shared.http.get("/api/v1/vectors/P-256/add").text
    for content, said in [
        (good, "add.json: right"),
        (good.replace('"valid"', '"invalid"', 1), "add.json: wrong"),
        (good[:500], "JSON"),
    ]:
        file.write_text(content)
        browser.get(f"{shared.url}/validate")
        browser.find_element(By.ID, "file").send_keys(str(file))
        browser.find_element(By.TAG_NAME, "button").click()
        assert said in wait_for(lambda: browser.find_elements(By.CLASS_NAME, "notice"))[0].text
        check_page(browser, "validate")


def test_submitting_with_live_progress(browser, shared, paused):
    browser.get(f"{shared.url}/check")
    browser.find_element(By.ID, "endpoint").send_keys(paused.url, Keys.TAB, "X2551", Keys.ENTER)
    wait_for(lambda: "did you mean" in text(browser))
    check_page(browser, "check")
    browser.find_element(By.ID, "curves").send_keys(Keys.END, "9", Keys.ENTER)
    wait_for(lambda: "running: 0 of" in text(browser))
    check_page(browser, "progress")
    paused.resumed.set()
    assert wait_for(lambda: "pass" in text(browser).lower())


def test_a_failing_report_keeps_markup_as_text(browser, shared, serve):
    def answer(request):
        return {**right(request), "name": MARKUP} if request["op"] == "hello" else wrong(request)

    run = shared.ended(shared.submit(serve(answer).url))
    browser.get(f"{shared.url}/runs/{run['id']}")
    assert MARKUP in text(browser)
    assert "--case" in text(browser)
    assert browser.find_elements(By.TAG_NAME, "img") == []
    check_page(browser, "report")

    browser.find_element(By.LINK_TEXT, "Board").click()
    wait_for(lambda: "leave a choice" in text(browser))
    check_page(browser, "board")
    browser.find_element(By.CSS_SELECTOR, f"td.cb-failed a[href*='{run['id']}']").click()
    wait_for(
        lambda: run["report"]["causes"][0]["title"] in text(browser) and "JSON" in text(browser)
    )
    assert MARKUP in text(browser) and browser.find_elements(By.TAG_NAME, "img") == []
    check_page(browser, "causes")


@pytest.mark.parametrize(("page", "said"), [("libsodium", "agree"), ("docs", "/api/v1/validate")])
def test_reference_pages(browser, shared, page, said):
    browser.get(f"{shared.url}/{page}")
    assert said in text(browser)
    check_page(browser, page)
