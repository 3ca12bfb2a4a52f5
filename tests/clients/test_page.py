"""The page in headless Chromium, against the server at FUELGAUGE_URL. Screenshots go to SCREENSHOTS."""

import io
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

URL = os.environ["FUELGAUGE_URL"]
ECHO = """#include <cstdio>
#include <vector>
int main() {
  std::vector<char> line(300000);
  std::puts(std::fgets(line.data(), 99, stdin));
}"""
SLOW = """#include <cstdio>
int main() {
  int n;
  std::scanf("%d", &n);
  for (volatile int i = 0; i < 300000000; i = i + 1);
  std::printf("%d", n < 4 ? n : 0);
}"""

expect.set_options(timeout=300_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, troubles = browser.new_page(viewport={"width": 1200, "height": 760}), []
    page.on("pageerror", troubles.append)
    page.on("console", lambda note: "Content Security Policy" in note.text and troubles.append(note.text))
    page.on("request", lambda request: request.url.startswith(URL) or troubles.append(request.url))
    page.goto(URL)
    expect(page.locator("#token")).to_be_focused()
    page.keyboard.type("user\n")
    expect(page.locator("#status")).to_have_text("Nothing has run yet.")
    yield page
    page.close()
    assert troubles == []


def write(page, source):
    page.get_by_label("Source code").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def screenshot(page, name):
    page.screenshot(path=Path(os.environ["SCREENSHOTS"], f"page-{name}.png"), full_page=True)


def test_a_run_by_keyboard_shows_its_output_as_text_and_has_a_link(page):
    markup = "<img src=x onerror=alert(1)>"
    write(page, ECHO)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.type(markup)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_have_text("Finished")
    expect(page.get_by_role("region", name="Output")).to_have_text(markup)
    expect(page.get_by_role("img", name="Memory, by part")).to_be_visible()
    screenshot(page, "run")
    figures = page.locator("dl").text_content()
    assert "Fuel" in figures

    link = page.get_by_role("link", name="Link to this result").evaluate("link => link.href")
    page.goto(f"{URL}/health")
    page.goto(link)
    expect(page.locator("dl")).to_have_text(figures)
    expect(page.get_by_label("Source code")).to_contain_text("fgets")


def test_a_problems_cases_fill_in_as_they_end(page):
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for n in range(1, 5):
            archive.writestr(f"{n}.in", str(n))
            archive.writestr(f"{n}.ans", str(n))
    assert page.request.put(f"{URL}/api/v1/problems/same", data=package.getvalue(), headers={"X-Auth-User": "admin"}).ok
    page.reload()
    page.get_by_label("Problem").select_option("same")
    write(page, SLOW)
    page.evaluate("""() => {
        window.rowCounts = new Set();
        const note = () => window.rowCounts.add(document.querySelectorAll("tbody tr").length);
        new MutationObserver(note).observe(document.getElementById("result"), { childList: true });
    }""")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#status")).to_have_text("Wrong answer")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["AC", "AC", "AC", "WA"])
    assert {1, 2, 3} & set(page.evaluate("() => [...window.rowCounts]"))
    screenshot(page, "problem")


def test_a_compile_error_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    write(page, f"int main() {{ {'long_name_' * 20}; }}")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#status")).to_have_text("Compile error")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    screenshot(page, "phone")
