"""The `save-game` command: keep a copy of the game, from which every day can be planned."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from yacht_sim.base.errors import YachtError
from yacht_sim.cli import options as opt
from yacht_sim.cli import output

if TYPE_CHECKING:
    from yacht_sim.daily.sources.learnt_game import LearntGame


def save_game(
    address: Annotated[
        str | None,
        typer.Argument(
            metavar="ADDRESS",
            help="The game's web address, or a HAR file of it.",
            show_default=False,
        ),
    ] = None,
    control: opt.Controls = None,
    forget: Annotated[bool, opt.flag("--forget", "Delete the game that was saved.")] = False,
    json: opt.Json = False,
) -> None:
    """Save the game once, so that 'today' has a true plan every day.

    A browser opens at the address, with a fresh profile, so your real run is not
    spent. Roll once, and close the window. yacht_sim keeps the game's pages and
    scripts, but no cookies, and learns to play that copy offline. It is then the
    default source of dice. No other command reaches the network.

    Examples:
      yacht-sim save-game https://example.com/yacht
      yacht-sim save-game game.har
      yacht-sim save-game --forget
    """
    if forget == (address is not None):
        raise YachtError("give either the game's address, or a HAR file of it, or --forget.")
    from yacht_sim.daily import saving_game
    from yacht_sim.daily.loading import SOURCE_VARIABLE
    from yacht_sim.daily.sources.default_game import default_game_path

    if address is None:
        had_game = saving_game.forget_game()
        if json:
            output.print_json({"forgotten": had_game})
        else:
            output.say("The saved game is deleted." if had_game else "No game was saved.")
        return

    learnt = saving_game.save_game(address, opt.read_controls(control) if control else None)
    if json:
        output.print_json({"path": str(default_game_path())} | _learnt_json(learnt))
    else:
        output.heading("The game is saved. From now on, 'yacht-sim today' plans the day from it.")
        output.paragraphs([*_describe_findings(learnt), f"It is stored in {default_game_path()}."])
    if os.environ.get(SOURCE_VARIABLE):
        output.footnotes([f"{SOURCE_VARIABLE} is set, and comes first. Unset it to use this game."])


def _learnt_json(learnt: "LearntGame") -> dict[str, Any]:
    return {
        "rules": learnt.rules.to_dict() if learnt.rules else None,
        "unchecked": sorted(learnt.unchecked),
        "clock": learnt.clock.to_dict() if learnt.clock else None,
        "repeats": learnt.repeats,
        "has_recipe": bool(learnt.hypotheses),
    }


def _describe_findings(learnt: "LearntGame") -> list[str]:
    return [
        "Page: its dice, its reroll and its confirm were found.",
        f"Rules: {_describe_rules(learnt)}",
        f"Day: {_describe_clock(learnt)}",
        f"Dice: {_describe_dice(learnt)}",
    ]


def _describe_rules(learnt: "LearntGame") -> str:
    from yacht_sim.daily.browser.rule_checks import describe_checks
    from yacht_sim.game.rules import Rules, differing_settings
    from yacht_sim.game.suggest_rules import describe_changes

    if learnt.rules is None:
        return (
            "not the guide's, and no setting that was tried fits. Until you give the right ones "
            "with --rules, its plans will be disputed."
        )
    if changes := differing_settings(Rules(), learnt.rules):
        found = f"unlike the guide's, they have {describe_changes(changes)}. Plans will use them."
    else:
        found = "as the game's guide has them."
    if learnt.unchecked:
        return f"{found} Not checked yet: {describe_checks(learnt.unchecked)}."
    return f"{found} Every hand's points, the rerolls and the end of a run were checked."


def _describe_clock(learnt: "LearntGame") -> str:
    from yacht_sim.base.dates import now_in

    if learnt.clock is None:
        return "the hour at which its dice change was not found, so a plan names its own hours."
    today = learnt.clock.day_at(now_in(None))
    if learnt.clock.zone is None:
        return f"its dice change at {learnt.clock}."
    return f"its dice change at {learnt.clock}, which is {today.end:%H:%M} here."


def _describe_dice(learnt: "LearntGame") -> str:
    if not learnt.repeats:
        return "its dice or relics differ between visits, so no plan can be verified."
    if learnt.hypotheses:
        return "yacht_sim has worked out how they follow from the date, so a day takes seconds."
    return "each day's will be found by playing the copy a number of times."
