"""The page in real Chromium, used as a thumb would use it.

As a script, it draws the manual's picture in the file named.
"""

import io
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from javascript import CHROMIUM, LEAN, needs_chromium
from PIL import Image
from playwright.sync_api import sync_playwright

import yacht_sim as ys
from yacht_sim.game.engine import Awaits, retrace

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
FIXED_SEED = "crypto.getRandomValues = (words) => words.fill(7)"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1200, "height": 800}, "has_touch": False, "is_mobile": False}

# The time is the window's name, which a reload keeps. Taps are a second apart unless `pace` says.
# Playwright's own clock would also stop `performance.now`, which the solver reads.
CLOCK = """(start) => {
  Date = class extends Date {
    constructor(...parts) { super(...(parts.length ? parts : [name || start])); }
    static now() { return new Date().getTime(); }
  };
  let time = 0;
  window.pace = [];
  addEventListener("pointerdown", () => { time += pace.shift() ?? 1000; }, true);
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => time });
}"""

# Where to tap, if the control can be tapped at once. Playwright's own checks take many frames.
READY = """(id) => {
  const control = document.getElementById(id);
  if (!control || control.matches(":disabled, [aria-disabled=true]")) return null;
  const { x, y, width, height } = control.getBoundingClientRect();
  const middle = [x + width / 2, y + height / 2];
  return width && height && control.contains(document.elementFromPoint(...middle)) ? middle : null;
}"""


def in_a_browser(test):
    return pytest.mark.slow(needs_chromium(test))


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, *LEAN])
        yield browser
        browser.close()


class Phone:
    def __init__(self, browser, path, today, before="", **settings):
        self.page = browser.new_context(**PHONE | settings).new_page()
        self.faults, self.requests = [], []
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(f"({CLOCK})('{today}T12:00'); {before}")
        self.page.set_default_timeout(20_000)
        self.page.goto(path if "://" in path else Path(path).resolve().as_uri())
        self.started()

    def started(self):
        self.page.wait_for_selector("nav, #busy:visible")

    def reload(self, at=None):
        if at:
            self.page.evaluate("(at) => { name = at; }", at)
        self.page.reload()
        self.started()

    def double_tap(self, name):
        self.page.locator(f"#{name}").scroll_into_view_if_needed()
        middle = self.page.evaluate(READY, name)
        self.page.evaluate("pace = [1000, 100]")
        for _ in range(2):
            self.page.mouse.click(*middle)

    def tap(self, *ids):
        for name in ids:
            if middle := self.page.evaluate(READY, name):
                self.page.mouse.click(*middle)
            else:
                self.page.click(f"#{name}")

    def roll(self, faces):
        self.tap(*(f"face-{face}" for face in faces))

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def solved(self):
        """The page, once it has drawn its answer. Until then it shows the screen before."""
        self.page.wait_for_selector("#busy", state="hidden")
        return self.page

    def text(self, selector="#headline h2"):
        return " ".join(self.solved().inner_text(selector).split())

    def has(self, name):
        return self.solved().locator(f"#{name}").count() > 0

    def dice(self):
        return [int(face.replace("blank", "0")) for face in self._each(".dice .die", "aria-label")]

    def kept(self):
        pressed = self._each(".dice button", "aria-pressed")
        return tuple(position for position, on in enumerate(pressed, 1) if on == "true")

    def keep(self, positions):
        if len(positions) < 5:
            self.tap(*(f"die-{p - 1}" for p in {*positions} ^ {*self.kept()}))
        self.tap("reroll" if len(positions) < 5 else "confirm")

    def enter(self, run):
        for point, step in retrace(run):
            if point.awaits is Awaits.DICE:
                self.roll(step)
            elif point.awaits is Awaits.DECISION:
                self.keep(step)
            elif len(point.rules.relics.chances(point.situation.relics)) > 1:
                self.tap(f"relic-{step}")

    def play_for(self, goal):
        self.tap("aim-goal")
        self.page.fill("#goal", goal)
        self.tap("submit")

    def record(self):
        self.tap("copy")
        text = self.page.input_value("#record")
        self.tap("close")
        return text

    def _each(self, selector, attribute):
        script = f"all => all.map(one => one.getAttribute('{attribute}'))"
        return self.solved().eval_on_selector_all(selector, script)


def draw_the_manuals_picture(path, date="2026-12-25"):
    scenes = [
        ("light", [f"face-{face}" for face in "25342"]),
        ("dark", ["tab-today", "spoilers", "next", "next"]),
        ("light", ["tab-practice"]),
    ]
    picture, size = Image.new("RGBA", (3 * 620 - 35, 1110)), {"width": 390, "height": 740}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        ys.write_page(page := f"{folder}/yacht.html", start=date, end=date)
        for number, (scheme, taps) in enumerate(scenes):
            looks = {"viewport": size, "color_scheme": scheme, "device_scale_factor": 1.5}
            phone = Phone(browser, page, date, FIXED_SEED, **looks)
            phone.tap(*taps)
            while taps == ["tab-practice"] and not phone.has("anyway"):
                phone.tap("reroll")
            picture.paste(Image.open(io.BytesIO(phone.solved().screenshot())), (620 * number, 0))
    picture.save(path, optimize=True)


if __name__ == "__main__":
    draw_the_manuals_picture(sys.argv[1])
