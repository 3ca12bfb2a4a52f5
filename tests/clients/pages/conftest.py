"""The pages in headless Chromium, against the server at FUELGAUGE_URL. Screenshots go to SCREENSHOTS."""

import io
import os
import shutil
import uuid
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

URL = os.environ["FUELGAUGE_URL"]
REPOSITORY = Path(__file__).parents[3]
AXE = REPOSITORY / "web/editor/node_modules/axe-core/axe.min.js"
ADMIN = {"X-Auth-User": "admin"}

expect.set_options(timeout=int(os.environ.get("PATIENCE_MS", "300000")))


class Visitor:
    """One person at one browser."""

    url = URL
    repository = REPOSITORY

    def __init__(self, page):
        self.page = page
        self.status = page.locator("#status")
        self.editor = page.get_by_label("Source code")

    @staticmethod
    def zipped(files):
        """Takes names and contents, or a folder of the repository."""
        if isinstance(files, str):
            folder = REPOSITORY / files
            files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return content.getvalue()

    def add_problem(self, name, files):
        assert self.page.request.put(f"{URL}/api/v1/problems/{name}", data=self.zipped(files), headers=ADMIN).ok

    def new_key(self, name=None):
        issued = self.page.request.post(
            f"{URL}/api/v1/learners", data={"names": [name or str(uuid.uuid4())]}, headers=ADMIN
        )
        return issued.json()["learners"][0]["key"]

    def enter(self, problem="", name=None):
        self.page.goto(f"{URL}/#key={self.new_key(name)}&problem={problem}")
        expect(self.page.locator("#task-heading" if problem else "#status")).to_have_text(
            problem or "Nothing has run yet."
        )
        expect(self.page.locator("#problem")).to_have_value(problem)

    def write(self, source, language=None):
        if language:
            self.page.get_by_label("Language").select_option(language)
        self.editor.focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)

    def source(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())

    def press(self, name, status=None):
        self.page.get_by_role("button", name=name, exact=True).click()
        if status:
            expect(self.status).to_have_text(status)

    def check_looks(self, name):
        """Nothing is wider than the window, and axe-core finds nothing serious."""
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        self.page.evaluate(AXE.read_text() + "; null")
        violations = self.page.evaluate("axe.run()")["violations"]
        serious = [it for it in violations if it["impact"] in ("serious", "critical")]
        assert [(it["id"], it["nodes"][0]["html"], it["nodes"][0]["failureSummary"]) for it in serious] == []
        self.page.screenshot(path=Path(os.environ["SCREENSHOTS"], f"page-{name}.png"), full_page=True)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1360, "height": 760})
    troubles = []
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: dialog.accept("other.h") if dialog.type != "alert" else troubles.append(dialog))
    page.on("console", lambda note: "Content Security Policy" in note.text and troubles.append(note.text))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or troubles.append(request.url))
    yield page
    page.close()
    assert troubles == []


@pytest.fixture
def visitor(page):
    return Visitor(page)
