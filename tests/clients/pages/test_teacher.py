import zipfile

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Ann Lee,,3.00\nParticipant 12,Bo Wu,,3.00\n"


def sign_in(page, visitor):
    page.goto(f"{visitor.url}/teacher")
    expect(page.locator("#token")).to_be_focused()
    page.keyboard.type("user\n")
    expect(page.get_by_role("alert")).to_contain_text("not right")
    page.keyboard.type("admin\n")


def choose(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def downloaded(page, visitor, button):
    with page.expect_download() as download:
        visitor.press(button)
    return download.value.path()


def test_a_teachers_whole_way(page, visitor):
    sign_in(page, visitor)
    choose(page, "A problem as a zip", "sum.zip", visitor.zipped("guests/problems/sum"))
    visitor.press("Upload and verify", "Verified")

    right = (visitor.repository / "guests/problems/sum/submissions/accepted/wide.c").read_text()
    export = {
        "Ann Lee_11_assignsubmission_file/a.c": right,
        "Bo Wu_12_assignsubmission_file/b.c": f"int main() {{}} // {MARKUP}",
    }
    dropped = page.evaluate_handle(
        "bytes => { const it = new DataTransfer(); it.items.add(new File([new Uint8Array(bytes)], 'class.zip')); return it; }",
        list(visitor.zipped(export)),
    )
    page.locator("#grade-class").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator("#class-progress")).to_have_text("2 of 2 are graded.")
    expect(page.locator("#students td:last-child")).to_have_text(["3 of 3", "0 of 3"])
    visitor.press("Bo Wu", "Wrong answer")
    expect(page.get_by_role("group", name="b.c")).to_contain_text(MARKUP)
    visitor.check_looks("teacher")

    visitor.add_problem("sum", {"1.in": "1 1", "1.ans": ""})
    visitor.press("Regrade sum")
    expect(page.locator("#students td:last-child")).to_have_text(["0 of 1", "1 of 1"])
    choose(page, "Your gradebook", "worksheet.csv", WORKSHEET.encode())
    assert "Bo Wu,3" in downloaded(page, visitor, "Fill it in").read_text()
    assert len(zipfile.ZipFile(downloaded(page, visitor, "Download feedback")).namelist()) == 2
    page.set_viewport_size({"width": 390, "height": 640})
    visitor.check_looks("teacher-phone")


def test_keys_are_issued_from_a_list_and_revoked(page, visitor):
    sign_in(page, visitor)
    choose(page, "Or a list in a file", "names.txt", f"\ufeff=Zoë\r\n{MARKUP}\r\n\r\n".encode())
    expect(page.locator("#names")).not_to_be_empty()
    visitor.press("Issue keys")
    expect(page.locator("#keys td:first-child")).to_have_text(["=Zoë", MARKUP])
    assert '"\'=Zoë","fgk_' in downloaded(page, visitor, "Download the keys").read_text()
    headers = {"X-Auth-Token": page.locator("#keys td").nth(1).inner_text()}
    job = {"language": "c", "source": "int main() {}"}
    assert page.request.post(f"{visitor.url}/api/v1/submissions?wait=true", data=job, headers=headers).ok
    visitor.press("=Zoë")
    expect(page.locator("#work td").nth(1)).to_have_text("Finished")
    visitor.press("Revoke the key of =Zoë")
    expect(page.locator("#learners-status")).to_contain_text("is revoked")
    assert page.request.get(f"{visitor.url}/api/v1/me", headers=headers).status == 401
