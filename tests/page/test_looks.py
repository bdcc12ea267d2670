"""The screens on small phones, sideways, and with large text."""

import pytest
from phone import FIXED_SEED, in_a_browser
from support import CHRISTMAS

import yacht_sim as ys
from yacht_sim.game.engine import Awaits, retrace

# All that is cut off, runs off the screen, lies over something else or is too small to tap.
FAULTS = """(notch) => {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("#app");
  const parts = [...scope.querySelectorAll("*:not(.die *, option, textarea, #rules)")];
  const faults = [], name = (part) => part.id || part.className || part.tagName;
  for (const part of parts.filter((one) => one.checkVisibility())) {
    const box = part.getBoundingClientRect();
    const inFrame = !part.matches(".frame, nav");
    if (inFrame && box.width && (box.left < notch - 1 || box.right > innerWidth - notch + 1))
      faults.push(`off ${name(part)}`);
    const hidden = part.matches("input, select") ? 0 : part.scrollWidth - part.clientWidth;
    if (part.clientWidth && hidden > 1)
      faults.push(`wide ${name(part)}`);
    if (inFrame && part.clientHeight && part.scrollHeight > part.clientHeight + 3)
      faults.push(`tall ${name(part)}`);
    if (part.matches("button") && Math.min(box.width, box.height) < 43.5)
      faults.push(`small ${name(part)}`);
  }
  const [frame, nav] = [".frame", "nav"].map((one) => document.querySelector(one));
  if (frame.offsetTop + frame.offsetHeight > nav.offsetTop + 1) faults.push("under the tabs");
  return faults;
}"""
TOPS = "['.dice', '.keypad', '.tools'].map((part) => document.querySelector(part).offsetTop).join()"
TOUR = [
    *(f"face-{face}" for face in "61166"),
    *("die-1", "fix", "cancel", "face-6", "face-2", "face-4", "relic-3", "face-3"),
    *("join", "close", "copy", "close", "aim-goal", "close", "new"),
    *("tab-today", "spoilers", "next", "differs", "kept-others", "confirm", "new", "differs"),
    *("rolled-others", "tab-practice", "reroll", "tab-drill", "confirm", "aim-win"),
]


@in_a_browser
@pytest.mark.parametrize("text", [100, 200])
@pytest.mark.parametrize(
    ("width", "height", "notch"), [(320, 568, 0), (360, 640, 0), (812, 375, 44), (568, 320, 0)]
)
def test_nothing_is_cut_or_hidden(opened, width, height, notch, text):
    phone = opened(
        ys.Rules(name="W" * 100), before=FIXED_SEED, viewport={"width": width, "height": height}
    )
    insets = {"insets": {"left": notch, "right": notch}}
    phone.page.context.new_cdp_session(phone.page).send(
        "Emulation.setSafeAreaInsetsOverride", insets
    )
    phone.page.evaluate(f"document.documentElement.style.fontSize = '{text}%'")
    phone.play_for("123456789")
    phone.tap("aim-score")
    for name in TOUR:
        phone.tap(name)
        assert phone.solved().evaluate(FAULTS, notch) == [], name
    phone.tap("aim-score", "tab-practice")
    while not phone.has("grade"):
        phone.tap("anyway" if phone.has("anyway") else "confirm")
        assert phone.solved().evaluate(FAULTS, notch) == []


@in_a_browser
@pytest.mark.parametrize("width", [320, 360])
def test_the_keys_stay_in_place_and_in_view_for_a_whole_run(opened, width):
    phone, tops = opened(viewport={"width": width, "height": 568}), set()
    for point, step in retrace(ys.play_day("optimal-score", CHRISTMAS)):
        if point.awaits is not Awaits.DECISION:
            phone.tap(
                *(f"face-{face}" for face in step)
                if point.awaits is Awaits.DICE
                else [f"relic-{step}"]
            )
            tops.add(phone.solved().evaluate(TOPS))
    assert len(tops) == 1, tops
    assert phone.page.evaluate("document.querySelector('.frame').scrollTop") == 0


@in_a_browser
@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_the_keys_come_into_view_below_a_long_notice(opened, width, height):
    phone = opened(viewport={"width": width, "height": height})
    phone.tap("tab-today", "spoilers", "differs", "rolled-others")
    keys, tabs = (phone.page.locator(part).bounding_box() for part in (".keypad", "nav"))
    assert keys["y"] + keys["height"] <= tabs["y"] + 1
