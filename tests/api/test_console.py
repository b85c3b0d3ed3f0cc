"""The console in headless Chromium, on a phone's screen."""

import base64
import os
import shutil

import pytest

from bowlsight.vision.photos import encode
from tests.builders import empty_room, photo

sync_api = pytest.importorskip("playwright.sync_api", reason="needs the `dev` extra")
expect = sync_api.expect
expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="document.title=1"> & Co'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
DROP = """(zone, data) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], "dropped.jpg"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("TEST_CHROMIUM") or shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, no_names, "--no-proxy-server"])


@pytest.fixture
def page(browser, served):
    page, problems = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("pageerror", problems.append)
    page.on(
        "request",
        lambda request: served in request.url or request.url.startswith("data:") or problems.append(request.url),
    )
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    page.goto(served)
    yield page
    assert (problems, page.context.cookies()) == ([], [])
    page.close()


def sign_in(page, client):
    page.get_by_label("Your key").fill(client.headers["authorization"].removeprefix("Bearer "))
    page.get_by_role("button", name="Sign in").click()


def go(page, title):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("link", name=title).click()


def test_an_owner_reviews_enrols_and_tries_a_photo(page, owner, home):
    owner.patch(f"/pets/{home.pets['Rex']}", json={"name": MARKUP})
    home.see_now(photo("Rex"), "kitchen"), home.see_now(photo("Stranger"), "porch")
    page.get_by_label("Your key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("the key is not known")
    sign_in(page, owner)
    expect(page.locator("article h3")).to_have_text(["Unknown", MARKUP])
    expect(page.get_by_role("img", name="Visits a day: " + "0, " * 13 + "1")).to_have_count(2)
    page.locator("article").first.click()
    expect(page.locator("dialog")).to_contain_text("did not look enough like")
    expect(page.locator("dialog img")).to_have_attribute("alt", "The visit's best frame")
    page.get_by_role("button", name="Close").click()

    go(page, "Review")
    page.get_by_role("button", name="Mabel", exact=True).click()
    expect(page.get_by_text("Nothing to review.")).to_be_visible()
    assert home.visits()[-1] == ("Mabel", 1)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Not ours")).to_be_visible()

    go(page, "Pets")
    page.get_by_label("Name").fill("Biscuit")
    page.get_by_role("button", name="Add", exact=True).click()
    biscuit = page.get_by_role("region", name="Biscuit")
    biscuit.locator(".drop").evaluate(DROP, base64.b64encode(photo("Biscuit", 0)).decode())
    expect(biscuit.locator("img")).to_have_count(1)
    biscuit.locator("input").set_input_files({"name": MARKUP, "mimeType": "image/jpeg", "buffer": encode(empty_room())})
    expect(biscuit).to_contain_text(f"{MARKUP}: not added: no dog's face")

    go(page, "Try a photo")
    for data, said in [(photo("Mabel"), "Mabel (similarity"), (encode(empty_room()), "Refused at detection")]:
        page.locator(".drop", has_text="not stored").evaluate(DROP, base64.b64encode(data).decode())
        expect(page.locator("main h2")).to_contain_text(said)
        expect(page.get_by_alt_text("The photo, with what was found")).to_be_visible()

    page.locator(".drop", has_text="not stored").evaluate(DROP, base64.b64encode(photo("Rex")).decode())
    expect(page.get_by_text("no verdict on how your dog feels")).to_be_visible()

    go(page, "Settings")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text().count("\n") == 3
    assert page.title() == "Bowlsight"


def test_an_operator_sees_the_fleet_and_enrols_a_regular_caller(page, admin, home, starter, served):
    for number in range(3):
        home.see_now(photo("Stranger", number), f"bowl-{number}")
    home.upload(0, photo("Rex"))
    sign_in(page, admin)
    for text in (starter.digest, "1 upload", "3 visits: 3 unknown", "past pose"):
        expect(page.locator("main")).to_contain_text(text)
    expect(page.get_by_role("link", name="MLflow")).to_have_attribute("href", "http://127.0.0.1:5000")
    go(page, "home"), go(page, "Review")
    page.get_by_label("Its name").fill("Scout")
    page.get_by_role("button", name="Enrol from these visits").click()
    expect(page.get_by_text("Nothing to review.")).to_be_visible()
    assert [name for name, _ in home.visits()] == ["Scout"] * 3
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Your key")).to_be_visible()
    page.goto(f"{served}/docs")
    expect(page.get_by_text("Which dog made each visit.")).to_be_visible()
