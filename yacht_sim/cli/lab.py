"""Commands that improve a policy or balance the game."""

import shlex
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import check_writable, to_path
from yacht_sim.base.numbers import whole
from yacht_sim.base.progress import note
from yacht_sim.base.wording import chance_column, figure, percent
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.saving import Saver


def card(
    rules: opt.Rules = None,
    objective: opt.Objective = None,
    size: Annotated[str, opt.option("N", "The most tips on the card.")] = "12",
    out: opt.Out = None,
    json: opt.Json = False,
    drop: Annotated[
        list[str] | None, opt.option("N", "Leave out the tips with these numbers, as 3 or 3,7.")
    ] = None,
    save: Annotated[str | None, opt.option("FILE", "Write it as a policy, in a .npz file.")] = None,
    plot: opt.Plot = None,
) -> None:
    """Search for a strategy card that a person can remember.

    Each tip shows its worth, which is what the card loses without it. --plot charts the value of
    each size up to --size. In Python, strategy_card() returns the same card.

    \b
    Examples:
      yacht-sim card --size 6
      yacht-sim card --rules no-relics
      yacht-sim card --rules no-relics --size 20 --plot sizes.png
      yacht-sim card --rules no-relics --drop 3,7 --save card.npz
    """
    from yacht_sim.lab import card as cards
    from yacht_sim.strategy.policy_file import SUFFIX

    saver, most = Saver(out, plot), whole(size, "the card's size", 1, cards.MAX_TIPS)
    dropped = cards.read_lines(" ".join(drop or ()).replace(",", " ").split(), most)
    if save is not None:
        if to_path(save).suffix.lower() != SUFFIX:
            raise YachtError(f"--save writes a policy. Name it {to_path(save).stem}{SUFFIX}.")
        check_writable(save)
    found = ys.strategy_card(rules, objective, most)
    found = found.without(*dropped) if dropped else found
    if json:
        figures = {name: getattr(found.exact, name) for name in ("win", "loss", "mean_score")}
        sizes = {"sizes": output.frame_json(found.by_size())["rows"]}
        output.print_json(figures | output.frame_json(found.to_frame()) | sizes)
    else:
        summary, *reading = cards.card_notes(found)
        output.heading(cards.card_title(found))
        output.table(cards.CARD_HEADINGS, cards.card_rows(found), "><>")
        output.paragraphs([summary, objective_note(found.objective), "", *reading])
    saver.save(found, "card_sizes")
    if save is not None:
        found.save(save)
        use = shlex.join(["yacht-sim", "evaluate", save, *(["--rules", rules] if rules else [])])
        note(f"Wrote {save}; pass it as a policy under the same rules: {use}")


def sweep(
    grid: Annotated[
        list[str] | None,
        opt.argument("SETTING=VALUES", "As plays=2,3,4 or plays=2..4; part lists with /."),
    ] = None,
    policy: Annotated[
        list[str] | None, opt.option("POLICY", "Repeat it for several.", "--policy")
    ] = None,
    rules: opt.Rules = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    out: opt.Out = None,
    json: opt.Json = False,
    objective: opt.Objective = None,
) -> None:
    """Evaluate policies exactly over a grid of settings or parameters.

    A setting is any of a rules file, target_scale, or a parameter of your policy.
    With none, plays and rerolls are swept.

    \b
    Examples:
      yacht-sim sweep plays=2..4 rerolls=0..3 --rules no-relics --plot sweep.png
      yacht-sim sweep relics.draw=random,unique,none --policy greedy
      yacht-sim sweep relics.multipliers=2/2,3/2,3,5 target_scale=1,10,100
      yacht-sim sweep enough=0..8 --policy mine.py:settle --objective win
    """
    from yacht_sim.lab.cluster import connect
    from yacht_sim.lab.sweeping import read_grid

    saver, axes = Saver(out, plot), read_grid(grid or ["plays=2..4", "rerolls=0..3"])
    with connect(scheduler) as executor:
        frame = ys.sweep(
            axes,
            policy or "optimal",
            rules,
            workers=workers,
            executor=executor,
            objective=objective,
        )
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show_sweep(frame)
        if "rank" in frame or plot is not None:  # nothing else depends on the objective
            output.paragraphs([objective_note(frame.attrs["objective"])])
    saver.save(frame, "sweep")


def _show_sweep(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.sweeping import as_typed
    from yacht_sim.strategy.objectives import read_objective

    names, swept = frame.attrs["settings"], frame.attrs["parameters"]
    objective = read_objective(frame.attrs["objective"])
    columns = {
        **{name: as_typed(frame[name]) for name in names},
        "Policy": frame["family" if swept else "policy"],
        "Wins": map(percent, frame["win"], frame["loss"]),
        "Loses": chance_column(frame["loss"]),
        "Mean\nstages": map("{:.2f}".format, frame["mean_stages"]),
        "Mean\nscore": map(figure, frame["mean_score"]),
    }
    if "chance" in frame:  # in place of two columns, to fit the screen
        del columns["Wins"], columns["Mean\nstages"]
        columns[objective.heading] = chance_column(frame["chance"])
    if swept:
        columns["Rank"] = frame["rank"]
    changed = "" if names == swept else ", with these settings changed"
    output.heading(f"Exact results {under_rules(frame.attrs['rules_name'])}{changed}")
    output.columns(columns, "<" * (len(names) + 1))
    if names == swept:
        members = frame[frame["policy"] != frame["family"]]
        for _, rows in members.groupby("family", sort=False):
            output.paragraphs(
                [f"Best for {objective.name}: {rows['policy'][rows['rank'].idxmin()]}"]
            )


def tune(
    win: Annotated[str | None, opt.option("RATE", "The wanted win rate, as 25% or 0.25.")] = None,
    survival: Annotated[
        str | None, opt.option("SHARES", "Or the wanted survival by stage, as 0.9,0.7,0.4.")
    ] = None,
    policy: Annotated[str, opt.option("POLICY", "Who plays.", "--policy")] = "optimal",
    rules: opt.Rules = None,
    save: Annotated[str | None, opt.option("FILE", "Write the rules file here.")] = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Find rising targets that give a win rate or a survival curve.

    \b
    Examples:
      yacht-sim tune --win 25% --save hard.toml
      yacht-sim tune --survival 0.95,0.8,0.5,0.2 --policy greedy --rules no-relics
    """
    from yacht_sim.lab.tuning import TUNING_HEADINGS, tuning_notes, tuning_rows, tuning_summary

    if out is not None and out.lower().endswith(".toml"):
        if save is not None:
            raise YachtError("--out and --save both name a rules file. Give only --save.")
        out, save = None, out
    saver = Saver(out)
    if save is not None:
        check_writable(save)
    tuning = ys.tune(win, policy, rules, survival=survival)
    if json:
        figures = {"targets": tuning.rules.targets, "win": tuning.exact.win}
        output.print_json(figures | output.frame_json(tuning.to_frame()))
    else:
        output.heading(tuning_summary(tuning))
        output.table(TUNING_HEADINGS, tuning_rows(tuning))
        output.paragraphs(tuning_notes(tuning))
    saver.save(tuning)
    if save is not None:
        tuning.save(save)
    note(f"Wrote {save}; pass it as --rules." if save else "Add --save FILE to write the rules.")
