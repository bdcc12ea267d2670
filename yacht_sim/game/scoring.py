"""Score whole arrays of rolls at once.

Five faces in order can fall in 7,776 ways. `score_hands` tabulates the points of each, and a
compiled loop looks every roll up by reading its faces as a number in base six.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.jit import kernel
from yacht_sim.game.dice import read_roll
from yacht_sim.game.lattice import KEEP_INDEX, rolls_after_keep
from yacht_sim.game.rules import hand_of_roll
from yacht_sim.game.rules_file import RulesLike, load_rules

_BATCH_SIZE = 2**22  # rolls for each call of the compiled loop, which Ctrl-C cannot interrupt


def score_hands(dice: ArrayLike, rules: RulesLike = None) -> NDArray[np.int64]:
    """Return the points of each roll: an array shaped (..., 5) gives one shaped (...).

    Args:
        dice: One roll, or an array of rolls whose last axis has five faces.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.

    Returns:
        The points of each, before any multiplier.

    >>> import yacht_sim as ys
    >>> ys.score_hands([[3, 4, 5, 6, 6], [2, 2, 2, 5, 5]]).tolist()
    [5, 6]
    """
    rules = load_rules(rules)
    faces = _read_dice_array(dice)
    points_of_roll = np.array(rules.scores.points, np.int32)[hand_of_roll(rules)]
    points_of_throw = points_of_roll[rolls_after_keep(KEEP_INDEX[()])]
    rolls = faces.reshape(-1, 5)
    points = np.empty(len(rolls), np.int64)
    for start in range(0, len(rolls), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        all_faces_valid = _score(rolls[batch].ravel(), points_of_throw, points[batch])
        if not all_faces_valid:
            raise _bad_face_error(faces)
    return points.reshape(faces.shape[:-1])[()]  # `[()]` makes a single roll's points a scalar


def _read_dice_array(dice: ArrayLike) -> Ints:
    """Return the dice as an integer array shaped (..., 5), which the compiled loop can read.

    Integer arrays are not copied, and their values are left for that loop to check.
    """
    try:
        faces = np.asarray(read_roll(dice) if isinstance(dice, str) else dice)
        if faces.dtype == object and faces.size:  # as from pandas' nullable integers
            faces = np.asarray(faces.tolist())
    except YachtError:  # it is a ValueError too, but has a better message than the one below
        raise
    except ValueError:
        raise YachtError("the rolls differ in length. Give five dice in each.") from None
    if faces.shape[-1:] != (5,):
        raise YachtError(f"dice must be shaped (..., 5), five to a roll, not {faces.shape}.")
    if faces.dtype.kind not in "iuf":
        raise YachtError(f"dice must be whole numbers from 1 to 6, not of type {faces.dtype}.")
    if np.ma.is_masked(dice):  # type: ignore[no-untyped-call, unused-ignore]
        raise YachtError("some dice are masked. Leave out the rolls that lack a die.")
    if faces.dtype.kind == "f" or not faces.dtype.isnative:  # floats, or a foreign byte order
        if not np.isin(faces, range(1, 7)).all():
            raise _bad_face_error(faces)
        return faces.astype(np.uint8)
    return faces


def _bad_face_error(faces: Ints) -> YachtError:
    """Return an error that points to the first value that is not a face."""
    index = tuple(np.argwhere(~np.isin(faces, range(1, 7)))[0].tolist())
    return YachtError(
        f"the die at {list(index)} is {faces[index]}. A face is a whole number from 1 to 6."
    )


@kernel
def _score(faces: Ints, points_of_throw: Ints, points: Ints) -> bool:
    """Fill `points` from a flat array of five faces a roll. Stop and return False at a bad face."""
    for roll in range(len(points)):
        throw = highest_digit = np.uint64(0)
        for die in range(5):
            # A face below 1 wraps round to a huge digit, so one comparison checks both ends.
            digit = np.uint64(faces[5 * roll + die]) - np.uint64(1)
            highest_digit = max(highest_digit, digit)
            throw = throw * np.uint64(6) + digit
        if highest_digit > np.uint64(5):
            return False
        points[roll] = points_of_throw[throw]
    return True
