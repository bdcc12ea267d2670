"""Play one whole run on the phone page in Firefox and in WebKit, over plain HTTP on loopback.

The run makes a wrong keep at the plan's first step, follows the new plan to its end, and copies the
record. Each browser's last screen is saved in the folder that is named on the command line.

Playwright cannot drive the builds of these browsers that Debian ships, so each is driven through
its own protocol.
"""

import base64
import json
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import yacht_sim as ys

HOST = "127.0.0.1"
SECONDS_BETWEEN_TAPS = 0.4  # the page would ignore a quicker one as half of a double tap


class QuietHandler(SimpleHTTPRequestHandler):
    """Serves files without logging each request."""

    def log_message(self, *_):
        pass


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def run_and_connect(command, port):
    """Start a program, and yield a connection to its port once it accepts one."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as program:
        try:
            with socket.socket() as connection:
                while connection.connect_ex((HOST, port)) != 0 and program.poll() is None:
                    time.sleep(0.2)
                yield connection
        finally:
            program.terminate()


class Browser:
    """The few WebDriver commands that the run needs.

    `send(name, path, **parameters)` sends one command and returns its value. Firefox's protocol
    identifies a command by the name, and WebKit's by the path.
    """

    def __init__(self, send):
        self._send = send

    def open(self, url):
        self._send("Navigate", "url", url=url)

    def evaluate(self, expression):
        return self._send("ExecuteScript", "execute/sync", script=f"return {expression}", args=[])

    def screenshot(self):
        return base64.b64decode(self._send("TakeScreenshot", "screenshot"))

    def text(self, selector):
        """Return an element's text, or None if there is no such element."""
        self._wait_until_drawn()
        return self.evaluate(f"document.querySelector('{selector}')?.innerText")

    def record_in_dialog(self):
        return self.evaluate("document.querySelector('#record').value")

    def tap(self, *control_ids):
        for control_id in control_ids:
            self._wait_until_drawn()
            reply = self._send(
                "FindElement", "element", using="css selector", value=f"#{control_id}"
            )
            (element_id,) = reply.values()
            self._send("ElementClick", f"element/{element_id}/click", id=element_id)
            time.sleep(SECONDS_BETWEEN_TAPS)

    def _wait_until_drawn(self):
        is_busy = "!document.querySelector('nav') || !document.querySelector('#busy').hidden"
        while self.evaluate(is_busy):
            time.sleep(0.1)


def write_firefox_profile(folder, marionette_port, proxy_port):
    """Write preferences that send Firefox's own background traffic to a local port."""
    preferences = {
        "marionette.port": marionette_port,
        "network.proxy.type": 1,
        "network.proxy.http": HOST,
        "network.proxy.http_port": proxy_port,
        "network.proxy.ssl": HOST,
        "network.proxy.ssl_port": proxy_port,
    }
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in preferences.items()
    ]
    Path(folder, "user.js").write_text("".join(lines))


def read_marionette_message(stream):
    """Read one message, which is sent as its length, a colon, and that many bytes of JSON."""
    length = b"".join(iter(lambda: stream.read(1), b":"))
    return json.loads(stream.read(int(length)))


@contextmanager
def firefox(profile_folder, proxy_port):
    """Drive Firefox by its Marionette protocol, since Debian has no geckodriver."""
    port = free_port()
    write_firefox_profile(profile_folder, port, proxy_port)
    command = ["firefox-esr", "--marionette", "--profile", profile_folder]
    with run_and_connect(command, port) as connection:
        stream = connection.makefile("rb")

        def send(name, _path, **parameters):
            # A message starts with its type, which is 0 for a command, and an id.
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            _type, _id, error, result = read_marionette_message(stream)
            assert not error, error
            return result.get("value")

        read_marionette_message(stream)  # the greeting
        send("NewSession", "")
        yield Browser(send)


@contextmanager
def webkit():
    """Drive WebKit by WebDriver over HTTP."""
    port = free_port()
    opener = build_opener(ProxyHandler({}))

    def request(path, body, method=None):
        data = json.dumps(body).encode() if body else None
        url = f"http://{HOST}:{port}/session{path}"
        with opener.open(Request(url, data, method=method)) as response:
            return json.load(response)["value"]

    with run_and_connect(["WebKitWebDriver", f"--port={port}"], port):
        session = request("", {"capabilities": {}})["sessionId"]

        def send(_name, path, **parameters):
            return request(f"/{session}/{path}", parameters)

        try:
            yield Browser(send)
        finally:
            request(f"/{session}", None, "DELETE")


def play_run(browser, url):
    """Play the run, checking it against Python. Return its total and a screenshot of its end."""
    browser.open(url)
    first_roll = ys.plan_day().plays[0].rolls[0]
    browser.tap(*(f"face-{face}" for face in first_roll))
    assert browser.text(".reason") == ys.advise(first_roll, objective="score").reason

    browser.tap("tab-today", "spoilers", "differs", "kept-others", "reroll", "copy")
    new_plan = ys.plan_day(record=browser.record_in_dialog())
    browser.tap("close")
    while browser.text("#next"):
        browser.tap("next")
    screenshot = browser.screenshot()

    browser.tap("copy", "submit")
    assert browser.text("dialog .note").startswith("Copied.")
    assert ys.load_record(browser.record_in_dialog()).run == new_plan.run
    return new_plan.total, screenshot


def main(screenshot_folder):
    Path(screenshot_folder).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        ys.write_page(f"{folder}/yacht.html")
        server = ThreadingHTTPServer((HOST, 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://{HOST}:{server.server_port}/yacht.html"
        launchers = {"firefox": partial(firefox, folder, server.server_port), "webkit": webkit}
        for name, launch in launchers.items():
            with launch() as browser:
                total, screenshot = play_run(browser, url)
            Path(screenshot_folder, f"{name}.png").write_bytes(screenshot)
            print(f"{name}: planned again after a slip, and reached {total:,}")


if __name__ == "__main__":
    main(sys.argv[1])
