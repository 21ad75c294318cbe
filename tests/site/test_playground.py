"""The playground in a browser. Most tests share one page, because the engine is slow to start."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

NAMES = ['<img src=x onerror="alert(1)">', "</script><b>$x$ & a,b", "=1+1 太郎 #?"]


def settle(page):
    page.wait_for_selector("#lab:not([data-state=loading]):not(:has([aria-busy=true]))")
    assert page.get_attribute("#lab", "data-state") == "ready", page.inner_text("#status")


def cells(page, panel, column=1):
    settle(page)
    return page.locator(f"#{panel} tbody td:nth-child({column + 1})").all_inner_texts()


def fill(page, prefix, texts):
    for i, text in enumerate(texts):
        page.fill(f"#{prefix}-{i}", str(text))


def mark(page):
    settle(page)
    page.click("#mark")
    settle(page)
    return page.inner_text("#marking")


@pytest.fixture(scope="module")
def started(new_page):
    page = new_page()
    page.goto("playground/")
    settle(page)
    return page


@pytest.fixture
def page(started):
    started.set_viewport_size({"width": 1280, "height": 900})
    started.select_option("#method", "permutations")
    started.select_option("#preset", "Work progress")
    settle(started)
    started.problems.clear()
    yield started
    assert started.problems == []


def test_the_first_state_shows_without_the_engine_and_a_failure_is_told(new_page):
    page = new_page()
    page.context.route("**/worker.js", lambda route: route.abort())
    page.goto("playground/")
    expect(page.locator("#status")).to_contain_text("did not load")
    assert "13/2" in page.inner_text("#shapley")
    assert page.input_value("#value-6") == "15"
    assert page.locator("#chart .dot").count() == 4


def test_editing_updates_values_working_and_axioms(page):
    assert cells(page, "shapley") == ["13/2 (6.5)", "5", "7/2 (3.5)"]
    exercised = cells(page, "axioms").count("holds")
    fill(page, "value", [0, 0, "1/2", 6, 0.5, 0.5, 6.5])  # A and B are alike, and C is a dummy
    assert cells(page, "shapley") == ["3", "3", "1/2 (0.5)"]
    assert cells(page, "axioms").count("holds") == exercised + 2
    assert cells(page, "working", 3)[:6] == ["1/2"] * 6


def test_numbers_past_32_and_64_bits_stay_exact(page):
    for big in [2**31, 2**53 + 1, 2**64 + 1]:
        fill(page, "value", [0, 0, 0, 0, 0, 0, 3 * big])
        assert cells(page, "shapley") == [str(big)] * 3


def test_every_preset_works_with_every_method(page):
    for preset in page.locator("#preset option:enabled").all_inner_texts():
        page.select_option("#preset", preset)
        workings = set()
        for method in ["permutations", "coalitions", "dividends"]:
            page.select_option("#method", method)
            settle(page)
            workings.add(page.inner_text("#working"))
        assert len(workings) == 3
        assert page.inner_text("#axioms").startswith("Right")
    page.select_option("#preset", "A runway (costs)")
    assert cells(page, "shapley") == ["2", "3", "4", "9"]
    assert page.is_checked("#cost")


def test_players_come_and_go(page):
    page.select_option("#size", "5")
    assert cells(page, "shapley") == ["13/2 (6.5)", "5", "7/2 (3.5)", "0", "0"]
    assert page.locator("#values input").count() == 31
    assert page.locator("#orders").is_hidden()
    page.select_option("#size", "2")
    assert cells(page, "shapley") == ["6", "4"]


def test_a_link_reproduces_the_game_and_names_stay_text(page, new_page):
    fill(page, "player", NAMES)
    page.fill("#value-6", "33/2")
    page.check("#cost")
    page.select_option("#method", "dividends")
    settle(page)
    assert page.url == page.input_value("#link")
    other = new_page()
    other.goto(page.url)
    for copy in (page, other):
        assert cells(copy, "shapley", 0) == NAMES
        assert cells(copy, "shapley") == ["7", "11/2 (5.5)", "4"]
        assert copy.is_checked("#cost")
        fill(copy, "answer", [1, 1, 1])
        assert NAMES[0] in mark(copy)
        assert copy.locator("#lab :is(img, b, script)").count() == 0
    assert other.inner_text("#working") == page.inner_text("#working")
    assert other.problems == []
    other.close()


def test_marking(page):
    fill(page, "answer", ["6.5", "5", "7/2"])
    assert mark(page).startswith("Right")
    page.fill("#answer-0", "6.33")
    assert page.inner_text("#marking") == ""
    assert mark(page).startswith("Wrong")
    assert "13/2" in page.inner_text("#marking")


def test_marking_finds_the_slip_behind_a_wrong_value(page):
    page.click("#orders summary")
    for order, added in enumerate([5, 5, 7, 8, 6, 7]):
        page.fill(f"#marginal-{order}-0", str(added))
    page.fill("#answer-0", "6.33")
    report = mark(page)
    assert (report.count("Fault:"), report.count("Consequence:")) == (1, 1)
    page.click("#orders summary")


def test_the_slider_brings_local_effects_to_the_mean(page):
    def places():
        return {round(dot.bounding_box()["x"]) for dot in page.locator("#chart .dot").all()}

    page.fill("#strength", "1")
    assert cells(page, "effects") == ["2", "4", "7", "11"]  # 6 + (km - 5)
    assert len(places()) == 4
    page.press("#strength", "ArrowLeft")
    assert cells(page, "effects") == ["2.2", "4.1", "6.95", "10.75"]
    page.press("#strength", "Home")
    assert cells(page, "effects") == ["6"] * 4
    assert len(places()) == 1


def test_by_keyboard_alone(page):
    page.focus("#preset")
    page.keyboard.press("ArrowDown")  # two partners
    settle(page)
    for target, text in [("value-2", "20"), ("answer-0", "9"), ("answer-1", "11")]:
        for _ in range(8):
            if page.evaluate("document.activeElement.id") != target:
                page.keyboard.press("Tab")
        page.keyboard.type(text)
        settle(page)
        assert page.evaluate("document.activeElement.id") == target
    page.keyboard.press("Enter")
    assert cells(page, "shapley") == ["9", "11"]
    assert page.inner_text("#marking").startswith("Right")


@pytest.mark.parametrize(
    ("field", "text"),
    [
        *(("value-3", text) for text in ["ten", "", "1/0", "1e999999999", "<b>1</b>", "9" * 99]),
        ("player-1", "A"),
        ("player-1", " "),
    ],
)
def test_bad_input_is_a_message_beside_its_field(page, field, text):
    good = page.input_value(f"#{field}")
    page.fill(f"#{field}", text)
    assert cells(page, "shapley") == []
    assert page.locator(".error:not(:empty)").count() == 1
    assert page.locator(f"#{field}[aria-invalid=true] + .error").inner_text()
    page.fill(f"#{field}", good)
    assert cells(page, "shapley")[0] == "13/2 (6.5)"
    assert page.locator(".error:not(:empty)").count() == 0


def test_a_bad_or_empty_answer_is_a_message(page):
    assert mark(page) == ""
    assert "at least one" in page.inner_text("#mark-error")
    page.fill("#answer-1", "five")
    assert mark(page) == ""
    assert "five" in page.inner_text("#answer-1-error")


def test_the_largest_game_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.select_option("#size", "5")
    page.fill("#player-0", "W" * 40)
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    rights = page.locator("#game input").evaluate_all(
        "inputs => inputs.map((input) => input.getBoundingClientRect().right)"
    )
    assert max(rights) <= 360


def test_a_broken_link_in_dark_mode(new_page):
    page = new_page(color_scheme="dark")
    page.goto("playground/?player=A&player=B&v=1")
    assert cells(page, "shapley")[0] == "13/2 (6.5)"
    assert "link" in page.inner_text("#link-error")

    def brightness(selector, style):
        colour = page.locator(selector).evaluate(f"e => getComputedStyle(e).{style}")
        return sum(map(float, colour.partition("(")[2].rstrip(")").split(",")[:3])) / 3

    assert brightness("body", "backgroundColor") < 60
    assert brightness("#value-0", "backgroundColor") < 60
    assert min(brightness(s, "color") for s in ["#value-0", "#size", "#link-error"]) > 170
    assert page.problems == []
    page.close()
