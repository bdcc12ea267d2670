"""Drive the phone page in real Chromium, by taps and keys, as a player would.

Run as a script, this draws the manual's picture of the page in the file that is named.
"""

import io
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from javascript import CHROMIUM, needs_chromium
from PIL import Image
from playwright.sync_api import sync_playwright

import yacht_sim as ys
from yacht_sim.daily.browser.browser import LEAN_FLAGS
from yacht_sim.game.engine import Awaits, retrace

# Settings for a browser context.
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1200, "height": 800}, "has_touch": False, "is_mobile": False}

# A setup script that makes every practice run deal the same dice.
FIXED_SEED = "crypto.getRandomValues = (words) => words.fill(7)"

_NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]

# This stops the date at `startTime`, or at the time in `window.name`, which survives a reload. It
# also stamps taps a second apart, so that none counts as a double tap, unless `tapGaps` lists other
# gaps in milliseconds. Playwright's own clock would also stop `performance.now`, which the page's
# solver reads.
_FAKE_CLOCK = """(startTime) => {
  Date = class extends Date {
    constructor(...parts) { super(...(parts.length ? parts : [window.name || startTime])); }
    static now() { return new Date().getTime(); }
  };
  let tapTime = 0;
  window.tapGaps = [];
  addEventListener("pointerdown", () => { tapTime += tapGaps.shift() ?? 1000; }, true);
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => tapTime });
}"""

# This returns the middle of a control if a tap there would reach it at once, and otherwise null.
_POINT_TO_TAP = """(id) => {
  const control = document.getElementById(id);
  if (!control || control.matches(":disabled, [aria-disabled=true]")) return null;
  const { x, y, width, height } = control.getBoundingClientRect();
  if (width === 0 || height === 0) return null;
  const middle = [x + width / 2, y + height / 2];
  return control.contains(document.elementFromPoint(...middle)) ? middle : null;
}"""

# This returns whether all of an element is on the screen, with nothing drawn over its top or foot.
_IS_IN_VIEW = """(element) => {
  const { x, width, top, bottom } = element.getBoundingClientRect();
  const shows = (y) => element.contains(document.elementFromPoint(x + width / 2, y));
  return shows(top + 2) && shows(bottom - 2);
}"""


def in_a_browser(test):
    """Mark a test as slow, and skip it where Chromium is not installed."""
    return pytest.mark.slow(needs_chromium(test))


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        arguments = [*_NO_BACKGROUND_TRAFFIC, *LEAN_FLAGS]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        yield browser
        browser.close()


def face_keys(faces):
    """Return the ids of the keypad's keys that enter these faces."""
    return [f"face-{face}" for face in faces]


def offers_several_relics(run):
    """Return whether the page asks which relic came. It does not if only one can come."""
    return len(run.rules.relics.chances(run.situation.relics)) > 1


class Phone:
    """The page, open in a browser context of its own, at noon on the date `today`.

    `setup_script` runs before the page's own scripts, and `settings` go to the browser context.
    Controls are named by their ids. Methods that read the screen first wait for the solver.

    Attributes:
        page: Playwright's page.
        errors: The page's uncaught errors, and all that it has written to the console.
        requests: The URLs that it has asked for.
    """

    def __init__(self, browser, path, today, setup_script="", **settings):
        self.page = browser.new_context(**PHONE | settings).new_page()
        self.errors = []
        self.requests = []
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(f"({_FAKE_CLOCK})('{today}T12:00'); {setup_script}")
        self.page.set_default_timeout(20_000)
        self.page.goto(path if "://" in path else Path(path).resolve().as_uri())
        self._wait_until_started()

    def reload(self, time=None):
        """Reload the page, with the clock moved to `time` if that is given."""
        if time:
            self.page.evaluate("(time) => { window.name = time; }", time)
        self.page.reload()
        self._wait_until_started()

    def tap(self, *control_ids):
        for control_id in control_ids:
            # Playwright's own click takes many frames, so it is used only when a wait is needed.
            point = self.page.evaluate(_POINT_TO_TAP, control_id)
            if point:
                self.page.mouse.click(*point)
            else:
                self.page.click(f"#{control_id}")

    def double_tap(self, control_id):
        """Tap the same spot twice, a tenth of a second apart."""
        self.page.locator(f"#{control_id}").scroll_into_view_if_needed()
        point = self.page.evaluate(_POINT_TO_TAP, control_id)
        self.page.evaluate("tapGaps = [1000, 100]")
        self.page.mouse.click(*point)
        self.page.mouse.click(*point)

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enter_dice(self, faces):
        self.tap(*face_keys(faces))

    def keep(self, positions):
        """Keep the dice at these positions, counted from 1, and reroll. Keeping all confirms."""
        if len(positions) == 5:
            self.tap("confirm")
            return
        for position in set(positions) ^ set(self.kept_positions()):
            self.tap(f"die-{position - 1}")
        self.tap("reroll")

    def enter_run(self, run):
        """Enter all of a run's dice, keeps and relics."""
        for run_so_far, step in retrace(run):
            if run_so_far.awaits is Awaits.DICE:
                self.enter_dice(step)
            elif run_so_far.awaits is Awaits.DECISION:
                self.keep(step)
            elif offers_several_relics(run_so_far):
                self.tap(f"relic-{step}")

    def set_goal(self, goal):
        self.tap("aim-goal")
        self.page.fill("#goal", goal)
        self.tap("submit")

    def choose_date(self, date):
        """Choose a date in the Today tab, and agree to put aside any run that is under way."""
        self.page.select_option("#date", date)
        if self.page.is_visible("#dialog"):
            self.tap("submit")

    def set_text_size(self, percent):
        self.page.evaluate(f"document.documentElement.style.fontSize = '{percent}%'")

    def hidden_parts(self, selector):
        """Return the text of each matching element that cannot be seen whole without scrolling."""
        parts = self.settled_page().locator(selector).all()
        assert parts, selector
        return [part.inner_text() for part in parts if not part.evaluate(_IS_IN_VIEW)]

    def settled_page(self):
        """Return Playwright's page once the solver is done. Until then it shows the old screen."""
        self.page.wait_for_selector("#busy", state="hidden")
        return self.page

    def text(self, selector):
        """Return an element's text on one line."""
        return " ".join(self.settled_page().inner_text(selector).split())

    def headline(self):
        return self.text("#headline h2")

    def has(self, control_id):
        return self.settled_page().locator(f"#{control_id}").count() > 0

    def dice(self):
        """Return the faces of the five large dice, with 0 for a blank one."""
        labels = self._attribute_values(".dice .die", "aria-label")
        return [0 if label == "blank" else int(label) for label in labels]

    def kept_positions(self):
        """Return the positions, counted from 1, of the dice that are shown as kept."""
        values = self._attribute_values(".dice button", "aria-pressed")
        return tuple(position for position, pressed in enumerate(values, 1) if pressed == "true")

    def read_record(self):
        """Open the Record dialog, and return its text once it is closed again."""
        self.tap("copy")
        text = self.page.input_value("#record")
        self.tap("close")
        return text

    def _wait_until_started(self):
        self.page.wait_for_selector("nav, #busy:visible")

    def _attribute_values(self, selector, attribute):
        script = "(elements, name) => elements.map((element) => element.getAttribute(name))"
        return self.settled_page().eval_on_selector_all(selector, script, attribute)


def _show_advice(phone):
    phone.enter_dice("25342")


def _show_a_step_of_the_plan(phone):
    phone.tap("tab-today", "spoilers", "next", "next")


def _show_the_tutors_warning(phone):
    phone.tap("tab-practice")
    while not phone.has("anyway"):
        phone.tap("reroll")


def draw_picture_for_manual(path, date="2026-12-25"):
    """Save three screenshots of the page side by side."""
    scenes = [
        ("light", _show_advice),
        ("dark", _show_a_step_of_the_plan),
        ("light", _show_the_tutors_warning),
    ]
    screen = {"viewport": {"width": 390, "height": 740}, "device_scale_factor": 1.5}
    width, height = 585, 1110  # of a screenshot at that scale
    gap = 35
    picture = Image.new("RGBA", (len(scenes) * (width + gap) - gap, height))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        page_path = f"{folder}/yacht.html"
        ys.write_page(page_path, start=date, end=date)
        for index, (color_scheme, show_scene) in enumerate(scenes):
            phone = Phone(browser, page_path, date, FIXED_SEED, color_scheme=color_scheme, **screen)
            show_scene(phone)
            screenshot = Image.open(io.BytesIO(phone.settled_page().screenshot()))
            picture.paste(screenshot, (index * (width + gap), 0))
    picture.save(path, optimize=True)


if __name__ == "__main__":
    draw_picture_for_manual(sys.argv[1])
