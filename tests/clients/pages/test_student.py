import functools
import http.server
import threading

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
ENDLESS = "int main() { for (volatile int i = 0;; i = i + 1); }"
THIRDS = {
    "statement.md": f"Print the input, `{MARKUP}`.\n\n{MARKUP}",
    "starter/echo.py": "print(0)\n",
    "fuelgauge.toml": "points = 70\n[cases.sample]\npoints = 30",
    "sample/1.in": "1",
    "sample/1.ans": "1",
    "10.in": "2",
    "10.ans": "2",
}


def test_a_students_whole_way(page, visitor):
    visitor.add_problem("stretch", "guests/problems/stretch")
    visitor.enter("stretch", "Ann")
    expect(page.locator(".statement math").first).to_be_visible()
    expect(page.locator("#limits")).to_contain_text("500 ms")
    solutions = visitor.repository / "guests/problems/stretch/submissions"
    visitor.write((solutions / "wrong_answer/empty.c").read_text(), "c")
    visitor.press("Run the samples", "The samples pass")
    visitor.press("Submit", "Wrong answer")
    visitor.write((solutions / "accepted/linear.c").read_text())
    expect(page.locator("#outdated")).to_be_visible()
    visitor.press("Submit", "Accepted")
    expect(page.locator("#earlier td:nth-child(2)")).to_have_text(["Accepted", "Wrong answer", "The samples pass"])
    visitor.check_looks("student")

    page.locator("#earlier a").nth(1).click()
    expect(visitor.status).to_have_text("Wrong answer")
    assert "no days" not in visitor.source()
    visitor.press("Put that code in the editor")
    assert "no days" in visitor.source()
    link = page.url
    page.goto(f"{visitor.url}/health")
    visitor.enter()
    page.goto(link)
    expect(visitor.status).to_have_text("That submission is not yours, or is gone.")


def test_a_run_by_keyboard_has_several_files_and_shows_text_as_text(page, visitor):
    visitor.enter()
    visitor.write('#include "other.h"\nint main() { char line[99]; puts(fgets(line, 99, stdin)); }')
    visitor.press("New file")
    page.keyboard.insert_text("#include <stdio.h>")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.type(MARKUP)
    for key in ["Tab", "Tab", "Space", "Control+Enter"]:
        page.keyboard.press(key)
    expect(visitor.status).to_have_text("Finished")
    expect(page.get_by_role("group", name="Output")).to_have_text(MARKUP)
    expect(page.get_by_role("img", name="Memory, by part")).to_be_visible()
    for text in ["Share of the fuel", "Fuel counts the work"]:
        expect(page.locator("#result")).to_contain_text(text)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgb(20, 23, 27)"
    visitor.check_looks("dark")


def test_a_wrong_token_can_be_tried_again_and_the_draft_stays(page, visitor):
    page.goto(visitor.url)
    expect(page.locator("#token")).to_be_focused()
    visitor.write("int main() {}")
    for wrong in ["wrong", "\u201cwr\u00f6ng\u201d"]:
        page.locator("#token").fill(wrong)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not right")
    page.locator("#token").fill(" \u201cuser\u201d")
    page.keyboard.press("Enter")
    expect(visitor.status).to_have_text("Nothing has run yet.")
    assert visitor.source() == "int main() {}"
    visitor.press("Run", "Finished")
    expect(page.locator("#result")).to_contain_text("The program printed nothing.")

    visitor.write("// later")
    page.reload()
    expect(visitor.status).to_have_text("Finished")
    expect(page.locator("#outdated")).to_be_visible()
    page.go_back()
    expect(visitor.status).to_have_text("Nothing has run yet.")
    assert visitor.source() == "// later"


def test_a_partial_score_a_secret_case_a_difference_and_a_traceback(page, visitor):
    visitor.add_problem("echo", THIRDS)
    visitor.enter("echo")
    expect(page.locator(".statement code")).to_have_text(MARKUP)
    assert visitor.source() == "print(0)\n"
    visitor.press("Run the samples", "Wrong answer")
    expect(page.locator("mark")).to_have_text(["1", "0"])
    visitor.write("print(1)")
    visitor.press("Submit", "Partly accepted")
    for text in ["30 of 100", "Secret case 10: Wrong answer", "rounded up"]:
        expect(page.locator("#result")).to_contain_text(text)
    visitor.write("1 / 0")
    visitor.press("Run the samples", "Runtime error")
    expect(page.get_by_role("group", name="Errors")).to_contain_text("Traceback")


@pytest.mark.parametrize(
    ("problem", "language", "solution", "shown"),
    [
        ("bmi", "c", "wrong_answer/one_word.c", "The dialogue"),
        ("queue", "c", "run_time_error/late.c", "memory fault"),
    ],
)
def test_dialogues_and_memory_faults_are_shown(page, visitor, problem, language, solution, shown):
    folder = visitor.repository / "guests/problems" / problem
    files = {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}
    files["fuelgauge.toml"] += '\n[cases."*"]\nhidden = false'
    visitor.add_problem(problem, files)
    visitor.enter(problem)
    visitor.write((folder / "submissions" / solution).read_text(), language)
    visitor.press("Submit")
    expect(page.locator("#result")).to_contain_text(shown)
    visitor.check_looks(problem)


def test_an_endless_loop_is_one_submission_that_can_be_stopped(page, visitor):
    visitor.enter()
    visitor.write(ENDLESS)
    sent = []
    page.on("request", lambda request: request.url.endswith("/submissions") and sent.append(request))
    page.get_by_role("button", name="Run", exact=True).dblclick()
    expect(page.locator("#elapsed")).to_contain_text("s so far. The limit is 10 s")
    visitor.press("Stop", "Stopped.")
    assert len(sent) == 1


def test_a_slow_or_lost_connection_is_said(page, visitor):
    visitor.enter()
    visitor.press("Run", "Finished")
    held = []
    page.route("**/submissions", lambda route: held.append(route))
    page.route("**/events", lambda route: route.abort())
    visitor.press("Run", "The connection is slow…")
    held[0].continue_()
    expect(visitor.status).to_have_text("The connection is lost. Trying again…")
    page.unroute_all()
    expect(visitor.status).to_have_text("Finished")
    page.context.set_offline(True)
    visitor.press("Run", "Not done: the server cannot be reached")


def test_the_editor_indents_as_the_file_does_and_lets_the_focus_go(page, visitor):
    visitor.enter()
    visitor.write("def f(a):\n    if a:", "python")
    page.keyboard.type("\ny = a")
    page.wait_for_timeout(500)
    page.keyboard.press("Enter")
    written = "def f(a):\n    if a:\n        y = a\n        "
    assert visitor.source() == written
    for opening, shown in [("Control+Space", ".cm-tooltip-autocomplete"), ("Control+a", ".cm-selectionBackground")]:
        visitor.editor.focus()
        page.keyboard.press(opening)
        expect(page.locator(shown).first).to_be_visible()
        page.keyboard.press("Escape")
        page.keyboard.press("Tab")
        expect(page.locator("#stdin")).to_be_focused()
        assert visitor.source() == written


def test_on_a_phone_a_result_comes_into_view(page, visitor):
    page.set_viewport_size({"width": 390, "height": 640})
    visitor.add_problem("stretch", "guests/problems/stretch")
    visitor.enter("stretch")
    visitor.write(f"int main() {{ {'long_name_' * 20}; }}")
    visitor.press("Submit", "Compile error")
    expect(visitor.status).to_be_in_viewport()
    visitor.check_looks("phone")
    visitor.write("#include <vector>\nint main(int n, char **) { std::vector<int> v(400000000); return v[n]; }")
    visitor.press("Run", "Memory limit exceeded")
    expect(page.get_by_text("asked for more memory than the limit")).to_be_in_viewport()
    assert not {"bad_alloc", "KiB"} & set(page.locator("#result").inner_text().replace("St9", " ").split())


def test_one_tag_embeds_the_editor(page, visitor, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{visitor.url}/#key={visitor.new_key()}" width=900 height=700>')
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        frame = page.frame_locator("iframe")
        expect(frame.locator("#status")).to_have_text("Nothing has run yet.")
        frame.get_by_role("button", name="Run", exact=True).click()
        expect(frame.get_by_role("group", name="Output")).to_have_text("Hello")
        site.shutdown()
