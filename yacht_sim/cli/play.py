"""The `play` command: play in the terminal, or follow the real game with advice."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import yacht_sim as ys
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.run_table import run_json
from yacht_sim.cli.terminal_game import TerminalGame


def play(
    date: opt.Date = None,
    seed: Annotated[str | None, opt.option("N|random", "Play a seed's dice, not a date's.")] = None,
    follow: Annotated[
        bool, opt.flag("--follow", "Type the real game's dice, and get advice at each step.")
    ] = False,
    record: Annotated[
        str | None, opt.option("FILE", "Where the run is saved, or resumed from.")
    ] = None,
    objective: opt.Objective = None,
    rules: opt.Rules = None,
    source: opt.Source = None,
    tz: opt.Zone = None,
    json: opt.Json = False,
    foresight: Annotated[
        bool, opt.flag("--foresight", "Try to work out the dice to come, and plan on them.")
    ] = False,
    page: opt.Page = None,
) -> None:
    """Play in the terminal, or follow the real game with advice.

    The run is saved after every move, and the same command resumes it.

    Examples:
      yacht-sim play
      yacht-sim play --seed random --rules no-relics
      yacht-sim play --follow --record today.txt
      yacht-sim play --follow --foresight --source site.toml
    """
    from yacht_sim.coach.session import read_game_seed, record_name
    from yacht_sim.game.result_frames import result_metadata

    number = None if seed is None else read_game_seed(seed)
    if record is None:
        record = record_name(date, rules, number, follow, tz)
        if number is not None:
            seed = str(number)  # `random` must be the seed that the file is named after
    game = ys.play(
        date,
        rules,
        source,
        seed=seed,
        follow=follow,
        record=record,
        tz=tz,
        foresight=foresight,
        page=page,
        objective=objective,
    )
    resume_options = ["--foresight"] if foresight else []
    if source:
        resume_options += ["--source", source]
    for path in page or ():
        resume_options += ["--page", path]
    with redirect_stdout(sys.stderr if json else sys.stdout):
        TerminalGame(game, foresight).play(record, resume_options)
    if json:
        facts = result_metadata(
            game.run.rules, seed=game.record.seed, objective=game.record.objective
        )
        output.print_json(facts | run_json(game.run))
