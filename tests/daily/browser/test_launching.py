"""What is said when the browser will not start, and the event loop that starts it."""

import asyncio
import sys
from pathlib import Path

import pytest
from saved_games import write_saved_game
from support import refused

import yacht_sim as ys
from yacht_sim.daily.browser.browser import Browser


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
@pytest.mark.parametrize(
    ("last_words", "complaint"),
    [
        ("FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox!", "its sandbox. Ubuntu 23.10"),
        ("Segmentation fault", "which does not start"),
    ],
)
def test_a_launch_that_fails_names_its_cause(last_words, complaint, monkeypatch):
    program = Path("chromium").resolve()
    program.write_text(f"#!/bin/sh\necho '{last_words}' >&2\nexit 1\n")
    program.chmod(0o700)
    monkeypatch.setenv("YACHT_SIM_BROWSER", str(program))
    with refused(complaint):
        ys.plan_day(source=write_saved_game())


def test_on_windows_the_loop_is_one_that_can_start_a_process(monkeypatch):
    class ProactorEventLoop(asyncio.SelectorEventLoop):
        """Stands in for the real one, which exists only on Windows."""

    async def type_of_loop():
        return type(asyncio.get_running_loop())

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(asyncio, "ProactorEventLoop", ProactorEventLoop, raising=False)
    browser = Browser()
    try:
        assert browser.run(type_of_loop(), 10) is ProactorEventLoop
    finally:
        browser.close()
