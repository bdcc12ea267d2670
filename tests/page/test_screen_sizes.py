"""The page's screens fit on small phones, on phones held sideways, and with large text."""

import pytest
from phone import FIXED_SEED, face_keys, in_a_browser
from support import CHRISTMAS

import yacht_sim as ys
from yacht_sim.game.engine import Awaits, retrace

# This lists each element that runs off the screen, overflows, or is too small to tap. `notch` is
# the width, on each side, that the phone's notch takes away.
FIND_LAYOUT_FAULTS = """(notch) => {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("#app");
  const elements = [...scope.querySelectorAll("*:not(.die *, option, textarea, #rules)")];
  const faults = [];
  for (const element of elements.filter((candidate) => candidate.checkVisibility())) {
    const name = element.id || element.className || element.tagName;
    const box = element.getBoundingClientRect();
    const isContent = !element.matches(".frame, nav");
    const isOffScreen = box.left < notch - 1 || box.right > innerWidth - notch + 1;
    if (isContent && box.width > 0 && isOffScreen) faults.push(`off the screen: ${name}`);

    const mayScrollSideways = element.matches("input, select");
    const isTooWide = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
    if (isTooWide && !mayScrollSideways) faults.push(`too wide: ${name}`);

    const isTooTall = element.clientHeight > 0 && element.scrollHeight > element.clientHeight + 3;
    const mayScrollDown = element.matches(".frame, nav, .dialog-body");
    if (isTooTall && !mayScrollDown) faults.push(`too tall: ${name}`);

    const isTooSmall = Math.min(box.width, box.height) < 43.5;
    if (element.matches("button") && isTooSmall) faults.push(`too small to tap: ${name}`);
  }
  const frame = document.querySelector(".frame");
  const tabs = document.querySelector("nav");
  if (frame.offsetTop + frame.offsetHeight > tabs.offsetTop + 1) faults.push("under the tabs");
  return faults;
}"""

TOPS_OF_CONTROLS = """[".dice", ".keypad", ".tools"]
  .map((selector) => document.querySelector(selector).offsetTop)
  .join()"""

# Taps that visit every kind of screen but the review of a practice run.
TOUR = [
    # Advice, a correction, and a relic.
    *face_keys("61166"),
    *("die-1", "fix", "cancel", "die-1", "face-6", "face-2", "face-4", "relic-3", "face-3"),
    # The dialogs.
    *("join", "close", "copy", "close", "aim-goal", "close", "new"),
    # The plan, and both ways of leaving it.
    *("tab-today", "spoilers", "next", "differs", "kept-others", "confirm"),
    *("new", "differs", "rolled-others"),
    # Practice and the drill.
    *("tab-practice", "reroll", "tab-drill", "confirm", "aim-win"),
]

# What a player must see, without scrolling, to make the next move.
ESSENTIALS = "#headline, .dice, .grade, main .actions, .tutor, .controls .reason, #earlier"


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize("text_percent", [100, 200])
@pytest.mark.parametrize(
    ("width", "height", "notch"), [(320, 568, 0), (360, 640, 0), (812, 375, 44), (568, 320, 0)]
)
def test_nothing_is_cut_off_or_hidden(open_page, width, height, notch, text_percent):
    long_named_rules = ys.Rules(name="W" * 100)
    viewport = {"width": width, "height": height}
    phone = open_page(long_named_rules, setup_script=FIXED_SEED, viewport=viewport)
    devtools = phone.page.context.new_cdp_session(phone.page)
    insets = {"left": notch, "right": notch}
    devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    phone.set_text_size(text_percent)
    phone.set_goal("123456789")
    phone.tap("aim-score")

    for control_id in TOUR:
        phone.tap(control_id)
        assert phone.settled_page().evaluate(FIND_LAYOUT_FAULTS, notch) == [], control_id

    phone.tap("aim-score", "tab-practice")
    while not phone.has("grade"):
        phone.tap("anyway" if phone.has("anyway") else "confirm")
        assert phone.settled_page().evaluate(FIND_LAYOUT_FAULTS, notch) == []


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize("width", [320, 360])
def test_the_keys_stay_in_place_and_in_view_for_a_whole_run(open_page, width):
    phone = open_page(viewport={"width": width, "height": 568})
    tops_seen = set()
    for run_so_far, step in retrace(ys.play_day("optimal-score", CHRISTMAS)):
        if run_so_far.awaits is Awaits.DECISION:
            continue  # the run follows the advice, which takes no tap
        if run_so_far.awaits is Awaits.DICE:
            phone.enter_dice(step)
        else:
            phone.tap(f"relic-{step}")
        tops_seen.add(phone.settled_page().evaluate(TOPS_OF_CONTROLS))
    assert len(tops_seen) == 1, tops_seen
    assert phone.page.evaluate("document.querySelector('.frame').scrollTop") == 0


@in_a_browser
@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_the_keys_scroll_into_view_below_a_long_notice(open_page, width, height):
    phone = open_page(viewport={"width": width, "height": height})
    phone.tap("tab-today", "spoilers", "differs", "rolled-others", *face_keys("12346"))
    keypad = phone.page.locator(".keypad").bounding_box()
    tabs = phone.page.locator("nav").bounding_box()
    assert keypad["y"] + keypad["height"] <= tabs["y"] + 1


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize("text_percent", [100, 130])
@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_what_the_next_move_needs_is_in_view_on_every_screen(
    open_page, width, height, text_percent
):
    phone = open_page(setup_script=FIXED_SEED, viewport={"width": width, "height": height})
    phone.set_text_size(text_percent)
    for control_id in TOUR:
        phone.tap(control_id)
        is_dialog = phone.page.is_visible("#dialog")
        parts = "#dialog-title, dialog .actions" if is_dialog else ESSENTIALS
        assert phone.hidden_parts(parts) == [], control_id

    phone.set_goal("10k")
    phone.tap("tab-practice")
    while not phone.has("grade"):
        phone.tap("anyway" if phone.has("anyway") else "confirm")
        assert phone.hidden_parts(ESSENTIALS) == []
        if phone.has("confirm"):  # with no advice, the player needs the scoreboard to choose
            assert phone.hidden_parts(".scoreboard") == []


@in_a_browser
def test_a_dialogs_buttons_and_warning_are_in_view_on_a_short_screen(open_page):
    phone = open_page(viewport={"width": 568, "height": 320})
    phone.set_text_size(130)
    phone.tap("copy")
    assert phone.hidden_parts("dialog .actions, dialog .note") == []
    phone.tap("close", "join")
    phone.page.fill("#total", "70")
    phone.tap("submit")
    assert phone.hidden_parts("dialog .actions, #query") == []


@in_a_browser
@pytest.mark.parametrize(
    ("width", "height", "text_percent"), [(390, 844, 100), (320, 568, 130), (568, 320, 130)]
)
def test_the_keypad_stays_still_while_a_differing_roll_is_typed(
    open_page, width, height, text_percent
):
    phone = open_page(viewport={"width": width, "height": height})
    phone.set_text_size(text_percent)
    phone.tap("tab-today", "spoilers", "differs", "rolled-others")
    tops_seen = []
    for face in "12346":
        tops_seen.append(phone.settled_page().locator(".keypad").bounding_box()["y"])
        phone.enter_dice(face)
    assert max(tops_seen) - min(tops_seen) < 1, tops_seen


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_the_tutors_longest_kind_of_reason_is_in_view_with_large_text(open_page, width, height):
    phone = open_page(viewport={"width": width, "height": height})
    phone.set_text_size(130)
    phone.set_goal("12k")
    phone.tap("tab-practice")
    last_stage = {"place": 110, "total": 2826, "rerollsLeft": 2}
    run = {"joined": last_stage, "moves": ["d5", "d4", "d4", "d6", "d2"], "seed": 1}
    phone.settled_page().evaluate("(practice) => update({ practice })", run)
    phone.keep((2, 3))
    assert len(phone.text(".tutor .reason")) > 170
    assert phone.hidden_parts(ESSENTIALS) == []
