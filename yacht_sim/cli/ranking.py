"""The table that `compare` prints: each exact figure, with the simulated one beside it."""

import math
from typing import Any

from yacht_sim.base.wording import chance_writer, figure, plural
from yacht_sim.cli import output
from yacht_sim.cli.objective import TWO_OPTIMAL_POLICIES, objective_note


def show_ranking(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.strategy.default_objective import SELDOM_LOST
    from yacht_sim.strategy.objectives import read_objective

    facts = frame.attrs
    aim = read_objective(facts["objective"])
    if "chance" in frame:
        chances = _chance_columns(frame, "chance", aim.heading)
    elif frame["loss"].fillna(frame["sim_loss"]).min() < SELDOM_LOST:  # win rates would look alike
        chances = _chance_columns(frame, "loss", "Loses")
    else:
        chances = _chance_columns(frame, "win", "Wins")
    scores = {
        "Mean score\nexact": [figure(score) for score in frame["mean_score"]],
        "Mean score\nsimulated": [figure(score) for score in frame["sim_mean_score"]],
    }
    figures = chances | scores if aim.chance_first else scores | chances
    output.heading(f"Policies ranked by {aim.unit}, {under_rules(facts['rules_name'])}")
    output.columns({"#": frame["rank"], "Policy": frame["policy"], **figures}, "><")
    notes = [objective_note(aim.name), _simulation_note(frame)]
    if {"optimal", "optimal-score"} <= set(frame["policy"]):
        notes.append(TWO_OPTIMAL_POLICIES)
    notes.append("'yacht-sim compare --help' says what each built-in policy does.")
    output.paragraphs(notes)


def _chance_columns(frame: Any, name: str, heading: str) -> dict[str, list[str]]:
    exact, simulated = frame[name], frame[f"sim_{name}"]
    text = chance_writer(exact.fillna(simulated))
    return {
        f"{heading}\nexact": [text(chance) for chance in exact],
        f"{heading}\nsimulated": [text(chance) if chance else "none seen" for chance in simulated],
    }


def _simulation_note(frame: Any) -> str:
    runs, seed = plural(frame.attrs["runs"], "simulated run"), frame.attrs["seed"]
    note = f"Each policy played {runs}, with seed {seed}."
    margin = (frame["sim_mean_score_high"] - frame["sim_mean_score"]).max()
    if math.isfinite(margin):  # a single run has no spread
        within = f"within {figure(margin)} of the truth"
        note += f" At 95% confidence, a simulated mean score is {within}."
    return note
