"""One whole run on the page in Firefox and in WebKit, over plain HTTP on loopback.

It slips on the plan's first step, follows the new plan to its end, and copies the record. Each
browser's last screen is saved in the folder named.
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
DOUBLE_TAP = 0.4  # seconds


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(words, port):
    """A program, and a connection to it once it takes one."""
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as program:
        try:
            with socket.socket() as connection:
                while connection.connect_ex((HOST, port)) and program.poll() is None:
                    time.sleep(0.2)
                yield connection
        finally:
            program.terminate()


@contextmanager
def firefox(folder, server_port):
    """By Marionette, since Debian has no geckodriver. Its own traffic ends at our server."""
    port = free_port()
    settings = {"marionette.port": port, "network.proxy.type": 1}
    for scheme in ("http", "ssl"):
        settings |= {f"network.proxy.{scheme}": HOST, f"network.proxy.{scheme}_port": server_port}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    Path(folder, "user.js").write_text("".join(lines))
    with listening(["firefox-esr", "--marionette", "--profile", folder], port) as connection:
        stream = connection.makefile("rb")

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1), b":")))))

        def ask(command, _path, **body):
            text = json.dumps([0, 1, f"WebDriver:{command}", body])
            connection.sendall(f"{len(text)}:{text}".encode())
            *_, error, answer = receive()
            assert not error, error
            return answer.get("value")

        receive()
        ask("NewSession", "")
        yield ask


@contextmanager
def webkit(_folder, _server_port):
    port, opener = free_port(), build_opener(ProxyHandler({}))

    def send(path, body, method=None):
        data = json.dumps(body).encode() if body else None
        with opener.open(Request(f"http://{HOST}:{port}/session{path}", data, method=method)) as r:
            return json.load(r)["value"]

    with listening(["WebKitWebDriver", f"--port={port}"], port):
        session = send("", {"capabilities": {}})["sessionId"]
        try:
            yield lambda _command, path, **body: send(f"/{session}/{path}", body)
        finally:
            send(f"/{session}", None, "DELETE")


def play(ask, url):
    def read(expression):
        return ask("ExecuteScript", "execute/sync", script=f"return {expression}", args=[])

    def has(selector):
        while read("!document.querySelector('nav') || !document.querySelector('#busy').hidden"):
            time.sleep(0.1)
        return read(f"document.querySelector('{selector}')?.innerText")

    def tap(*names):
        for name in names:
            has("main")
            (control,) = ask(
                "FindElement", "element", using="css selector", value=f"#{name}"
            ).values()
            ask("ElementClick", f"element/{control}/click", id=control)
            time.sleep(DOUBLE_TAP)

    ask("Navigate", "url", url=url)
    first = ys.plan_day().plays[0]
    tap(*(f"face-{face}" for face in first.rolls[0]))
    assert ys.advise(first.rolls[0], objective="score").reason == has(".reason")
    tap("tab-today", "spoilers", "differs", "kept-others", "reroll", "copy")
    best = ys.plan_day(record=read("document.querySelector('#record').value"))
    tap("close")
    while has("#next"):
        tap("next")
    picture = base64.b64decode(ask("TakeScreenshot", "screenshot"))
    tap("copy", "submit")
    assert has("dialog .note").startswith("Copied.")
    assert ys.load_record(read("document.querySelector('#record').value")).run == best.run
    return best, picture


def main(pictures):
    Path(pictures).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        ys.write_page(f"{folder}/yacht.html")
        server = ThreadingHTTPServer((HOST, 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for browser in (firefox, webkit):
            with browser(folder, server.server_port) as ask:
                best, picture = play(ask, f"http://{HOST}:{server.server_port}/yacht.html")
            Path(pictures, f"{browser.__name__}.png").write_bytes(picture)
            print(f"{browser.__name__}: planned again after a slip, and reached {best.total:,}")


if __name__ == "__main__":
    main(sys.argv[1])
