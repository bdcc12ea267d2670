"""What the tests that play our own saved game have in common."""

import base64
import json
import re
import zlib
from pathlib import Path

import yacht_sim as ys
from saved_games import known_day_arguments

DATE = "2027-03-04"
NEXT_DATE = "2027-03-05"
# This style is the quickest to play. Digits need no screenshots, and a game that reseeds at each
# play is explored in few runs.
QUICK_STYLE = {"dice": "digits", "deal": "each play"}


def stages_total_and_rerolls(plan):
    """Return the figures by which plans are ranked. Equally good plans can differ in the rest."""
    return plan.stages_cleared, plan.total, sum(len(play.keeps) for play in plan.plays)


def assert_verified_and_best(plan, deal="each play", date=DATE, rules=None):
    """Check a plan against the one made with full knowledge of what the game deals on `date`."""
    real = known_day_arguments(date, deal, rules)
    assert plan.trust == "verified"
    assert plan.dispute is None
    assert plan.verdict.proven_best, plan.verdict
    assert stages_total_and_rerolls(plan) == stages_total_and_rerolls(ys.plan_day(date, **real))
    assert list(plan.run.relics) == real["relics"]
    # The planner would refuse this record if the game did not deal every one of its dice.
    assert ys.plan_day(date, **real, record=plan.run).total == plan.total


def plans_in_phone_page(path):
    """Return the plans that are packed into a phone page, by date."""
    packed = re.search('id="plans".*?>(.*?)<', Path(path).read_text())[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))["dates"]
