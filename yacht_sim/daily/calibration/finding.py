"""From the recipes that fit to a source, with every theory that is still alive."""

from dataclasses import replace

from yacht_sim.base.wording import joined
from yacht_sim.daily.calibration.evidence import Case
from yacht_sim.daily.calibration.relics import accounts
from yacht_sim.daily.calibration.report import Finding, report
from yacht_sim.daily.calibration.trial import MOST_COINCIDENCE, Fit, Trial
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.recipes.theory import Theory

_MOST_THEORIES = 400


def finding(case: Case, trial: Trial, fits: list[Fit]) -> Finding:
    """`fits` are all to the whole evidence, or else each to one date's."""
    if fits[0].recipe.date and len(fits[0].dates) == len(trial.sightings):
        in_seeds, parts = trial.luck_in_seeds(fits[0]), [(trial, fits)]
    else:
        dates = sorted({fit.dates[0] for fit in fits})
        in_seeds, parts = 1, [(trial.on(d), [f for f in fits if f.dates[0] == d]) for d in dates]
    every_date = in_seeds <= MOST_COINCIDENCE
    theories = [
        replace(theory, date=date)
        for own, some in parts
        for alive in [_theories(case, own, some)]
        for date in ([None] if every_date else sorted(own.first_rolls))
        for theory in alive
    ]
    best, dates = theories[0], sorted(date for own, _ in parts for date in own.first_rolls)
    coincidence = sum(own.luck_in_dice(some[0]) for own, some in parts) + in_seeds * every_date
    for source in case.earlier:  # more dice that fit cannot make an accident likelier
        if source.coincidence and best.supply in [theory.supply for theory in source.theories]:
            coincidence = min(coincidence, source.coincidence)
    words = report([t for t in theories if t.date == best.date], trial.sightings, case.rules)
    words.slips = [text for own, some in parts for text in _slips(own, some[0])]
    source = replace(
        case.evidence,
        calibrated_on=tuple(dates),
        coincidence=min(coincidence, 1.0),
        assumed=(*words.slips, *words.assumed),
        theories=tuple(theories),
    )
    assert isinstance(best.supply, Recipe)
    recipe = best.supply.describe(best.layout.counters)
    if every_date:
        return Finding("every-date", f"Found the recipe for every date: {recipe}.", source, words)
    summary = f"Found the dice of {joined(dates, ', ')} only: {recipe}."
    return Finding("seen-dates", summary, source, words, (_towards_every_date(trial),))


def _theories(case: Case, trial: Trial, fits: list[Fit]) -> list[Theory]:
    found = [account.theory for account in accounts(trial, fits)]
    if case.vouched:
        # What that calibration settled stands first, until a record puts it to the test.
        old = next((t for t in case.theories if t.date in (None, *trial.first_rolls)), found[0])
        found.sort(key=lambda theory: (theory.supply != old.supply, theory.layout != old.layout))
        if found[0].supply == old.supply and not any(one.run for one in case.sightings):
            found.insert(0, replace(old, relic_odds=old.relic_odds or RelicOdds()))
    pairs = zip(fits[0].dates, trial.sightings, strict=True)
    first = fits[0].recipe.date
    shifts = {(day - one.date).days + (first.day_shift if first else 0) for day, one in pairs}
    # A game that was a day off at one hour need not be at another.
    order = [*shifts, 0] if len(shifts) == 1 else [0, *shifts]
    shifted = [_shifted(t, shift) for shift in order for t in found] if shifts != {0} else found
    return list(dict.fromkeys(shifted))[:_MOST_THEORIES]


def _shifted(theory: Theory, shift: int) -> Theory:
    def moved(recipe: Recipe) -> Recipe:
        return replace(recipe, date=recipe.date and replace(recipe.date, day_shift=shift))

    assert isinstance(theory.supply, Recipe)
    own = theory.relic_recipe
    return replace(theory, supply=moved(theory.supply), relic_recipe=own and moved(own))


def _slips(trial: Trial, fit: Fit) -> list[str]:
    return [
        f"{sighting.name_die(die)} was mistyped: it reads {sighting.dice[die]}, and the recipe "
        f"deals {dealt}."
        for number, die, dealt in fit.slips
        for sighting in [trial.sightings[number]]
    ]


def _towards_every_date(trial: Trial) -> str:
    if len(trial.first_rolls) == 1:
        return "Add the dice of a second day, best from another month, to get every date."
    return (
        "No salt that could be trusted ties the days together. Check their dice and dates, give "
        "the game's saved page with --page, or calibrate each day as it comes."
    )
