import copy
import datetime as dt

import pytest
from javascript import CHROMIUM
from saved_games import assume_learnt, write_saved_game
from saved_games.checks import QUICK_STYLE

import yacht_sim as ys
from yacht_sim.base import dates, har
from yacht_sim.daily.browser import player
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.discovery import discover_page


@pytest.fixture(scope="session", autouse=True)
def our_chromium():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YACHT_SIM_BROWSER", CHROMIUM or "")
        yield


@pytest.fixture(scope="session")
def quick_page_model(tmp_path_factory, our_chromium):
    """Discover the dice and controls of a game in the quick style."""
    folder = tmp_path_factory.mktemp("quick")
    game = write_saved_game(path=folder / "game.har", **QUICK_STYLE)
    learner = player.Player(Archive(har.read_har(game).responses), {}, folder / "screenshot.png")
    try:
        return learner.explore_page()
    finally:
        learner.close()


@pytest.fixture
def skip_discovery(request, monkeypatch, sweeping):
    """Reuse one page model, since all the games with digits look alike. A sweep does not."""
    if sweeping:
        return
    model = request.getfixturevalue("quick_page_model")

    def reuse_model(opener, moments):
        if opener.pace.min_pause:  # The player has come to doubt its model, and must look again.
            return discover_page(opener, moments)
        return copy.deepcopy(model)

    monkeypatch.setattr(player, "discover_page", reuse_model)


@pytest.fixture
def short_game(sweeping, monkeypatch):
    """Give a function that makes a game's rules from its first stages, and takes them as learnt.

    A few stages show all that a page does. A sweep has all eight, and learns them.
    """

    def make_rules(stages, zone=None, **settings):
        if sweeping:
            return ys.Rules(**settings)
        rules = ys.Rules(ys.Rules().targets[:stages], **settings)
        assume_learnt(monkeypatch, rules, zone)
        return rules

    return make_rules


@pytest.fixture
def remove_browser(monkeypatch):
    """Give a function after which any attempt to start a browser fails."""
    return lambda: monkeypatch.setenv("YACHT_SIM_BROWSER", "no-such-browser")


@pytest.fixture
def set_time(monkeypatch):
    """Give a function that makes the present a moment such as `2027-03-04T08:00-05:00`."""

    def set_to(text):
        moment = dt.datetime.fromisoformat(text)

        def now(zone):
            return moment.astimezone(zone) if zone else moment.astimezone().replace(tzinfo=None)

        monkeypatch.setattr(dates, "_now", now)

    return set_to
