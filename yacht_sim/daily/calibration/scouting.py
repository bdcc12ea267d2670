"""With no recipe: which run would add most to what is known of a day."""

import random
import statistics
from collections.abc import Callable, Sequence

from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.engine import Awaits, Run, new_run

_TRIES = 6
_MOST_LAYOUTS = 12
# Between them they reach every slot that any layout has, and set each layout apart.
_SCOUTS: dict[str, Callable[[Run], Positions]] = {
    "reroll all five dice at every chance": lambda run: (),
    "keep just the leftmost die at the first reroll of each play, and confirm after it": (
        lambda run: POSITIONS if run.keeps else (1,)
    ),
    "confirm your very first roll, and from then on reroll all five at every chance": (
        lambda run: () if run.plays else POSITIONS
    ),
    "keep the two leftmost dice at every reroll": lambda run: (1, 2),
    "confirm every first roll": lambda run: POSITIONS,
}


def best_scout(days: Sequence[Day]) -> str:
    """The run that leaves fewest layouts standing, and then shows most new dice."""
    days = days[:_MOST_LAYOUTS]
    chance = random.Random(0)
    tries = [days[number % len(days)] for number in range(max(_TRIES, len(days)))]
    results = {
        name: [_scouted(scout, truth, days, chance) for truth in tries]
        for name, scout in _SCOUTS.items()
    }
    means = {
        name: [*map(statistics.mean, zip(*some, strict=True))] for name, some in results.items()
    }
    best = min(means, key=lambda name: (round(2 * means[name][0]), -means[name][1]))
    left, new = means[best]
    settles = ", and should narrow down how the game lays out its dice" * (left < len(days) - 0.5)
    return (
        f"The scouting run that would reveal most of {days[0].date}: {best}. It shows about "
        f"{new:.0f} new dice{settles}. Record it, and save it onto the same file."
    )


def _scouted(
    scout: Callable[[Run], Positions], truth: Day, days: Sequence[Day], chance: random.Random
) -> tuple[int, int]:
    """How many layouts stand, and how many dice are new, if `truth` is right."""
    run, standing, new = new_run(truth.rules), list(days), 0
    while not run.finished:
        if run.awaits is Awaits.RELIC:
            run = run.take(truth.shown_relic(*truth.relic_place(run)))
        elif run.awaits is Awaits.DECISION:
            run = run.keep(scout(run))
        else:
            known = truth.faces(run)
            faces = tuple(face or chance.randint(1, 6) for face in known)
            new += known.count(UNKNOWN_FACE)
            standing = [day for day in standing if _could_be(day.faces(run), faces)]
            run = run.roll(faces)
    return len(standing), new


def _could_be(known: Faces, faces: Faces) -> bool:
    return all(die in (UNKNOWN_FACE, face) for die, face in zip(known, faces, strict=True))
