"""Turns a strategy card's printed text back into a policy, as a person reading it would.

It shares no code with the cards, so agreement shows that the text alone is enough to play by. It
fails on any term that the card's notes do not explain, and takes tie-breaks from those notes.

A tip is parsed into conditions, each a function from a state to a bool, and a move, which is a
function from a roll to the dice to keep, or to None if the roll lacks them.
"""

import functools
import math
import re

FACES = range(1, 7)
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}


def read_card(text):
    """Return the policy that `text` describes."""
    lines = re.findall(r"(?m)^ ?\d+\. (.*?)\.(?: \(worth .*\))?$", text)
    reader = CardReader(text.lower())
    reader.find_note("use the first tip whose conditions hold and whose dice you have")
    tips = [reader.parse_tip(line.lower().removeprefix("otherwise ")) for line in lines]

    def policy(state):
        for conditions, move in tips:
            if all(condition(state) for condition in conditions):
                keep = move(tuple(state.dice))
                if keep is not None:
                    return keep
        raise AssertionError(f"no line of the card applies to {state}")

    return policy


def digits_in(text):
    return [int(digit) for digit in re.findall(r"\d", text)]


def keep_first_of(keeps):
    """Return a move that makes the first of `keeps` that the roll contains."""

    @functools.cache
    def move(dice):
        for keep in keeps:
            if all(keep.count(face) <= dice.count(face) for face in keep):
                return keep
        return None

    return move


def try_in_turn(moves):
    """Return a move that follows the first of `moves` that keeps any dice."""

    def combined(dice):
        for move in moves:
            if keep := move(dice):
                return keep
        return None

    return combined


def keep_pattern(name, faces=FACES):
    """Return a move that keeps as many dice as fit a pattern, such as "three alike".

    Ties go to the face that comes first in `faces`.
    """
    if name in ("a full house", "two pairs"):
        count = 3 if name == "a full house" else 2
        return keep_first_of([[a] * count + [b] * 2 for a in faces for b in faces if a != b])
    min_size = COUNTS[name.split()[0]]
    sizes = range(5, min_size - 1, -1)
    if name.endswith("alike"):
        return keep_first_of([[face] * size for size in sizes for face in faces])
    assert name.endswith("in a row"), name
    return keep_first_of([list(range(low, low + size)) for size in sizes for low in faces])


class CardReader:
    """Parses the tips of one card, whose whole text is given in lower case."""

    def __init__(self, text):
        self.text = text

    def find_note(self, pattern):
        """Return the match of `pattern` in the card's text, which must have one."""
        match = re.search(pattern, self.text)
        assert match, f"the card does not say: {pattern}"
        return match

    def parse_tip(self, words):
        """Return the tip's conditions and its move."""
        prefix, move = re.fullmatch(r"(.*?)((?:keep|confirm\b|reroll all).*)", words).groups()
        clauses = [clause for clause in re.split("[,:] ", prefix) if clause]
        return [self.parse_condition(clause) for clause in clauses], self.parse_move(move)

    def parse_condition(self, words):
        if words in ("on the last play", "before the last play"):
            self.find_note("'the last play' is when the stage has just one play left")
            return lambda state: (state.plays_left == 1) == words.startswith("on")
        if match := re.fullmatch(r"with (one|two)( or more)? rerolls? left", words):
            low = COUNTS[match[1]]
            high = math.inf if match[2] else low
            return lambda state: low <= state.rerolls_left <= high
        if words == "if confirming would reach the target":
            self.find_note(
                "'reach the target' is to leave the stage's score at the target or above"
            )
            return lambda state: state.score + state.points * state.multiplier >= state.target
        if match := re.fullmatch("with (.* or less)", words):
            definition = self.find_note(rf"'{match[1]}' is (.*)\.")[1]
            names = re.findall(r"no (.+?)(?:,| and|$)", definition)
            ruled_out = [keep_pattern(name) for name in names]
            return lambda state: not any(move(tuple(state.dice)) for move in ruled_out)
        return self.parse_needing(words)

    def parse_needing(self, words):
        """Parse a condition such as "needing 3 to 5 a play"."""
        self.find_note(
            "'needing' is the target less the stage's score so far, or 0 if that is passed, "
            "divided by the multiplier and by the stage's plays left, this one included, and "
            "rounded up. ranges include both ends"
        )
        form = r"needing (up to )?(\d+)(?: to (\d+)|( or more))?(?: a play)?"
        up_to, first, last, or_more = re.fullmatch(form, words).groups()
        low = 0 if up_to else int(first)
        high = math.inf if or_more else int(last or first)

        def holds(state):
            shortfall = max(state.target - state.score, 0)
            return low <= math.ceil(shortfall / (state.multiplier * state.plays_left)) <= high

        return holds

    def parse_move(self, words):
        if words == "confirm":
            return lambda dice: dice
        if words == "reroll all five":
            return lambda dice: []
        _verb, name = words.split(" ", 1)
        definition = re.search(
            rf"'{name}' (?:is|are) the first that you have of: (.*)\.", self.text
        )
        if definition:
            choices = definition[1].split(", ")
            if all(digits_in(choice) for choice in choices):
                return keep_first_of([digits_in(choice) for choice in choices])
            return try_in_turn([self.parse_move(f"keep {choice}") for choice in choices])
        if name.startswith("one each of"):
            self.find_note(f"'{name}' is as many of those as you have, even none")
            return lambda dice: [face for face in digits_in(name) if face in dice]
        if re.fullmatch(r"[\d-]+|a \d and a \d", name):
            return keep_first_of([digits_in(name)])
        if name.endswith("alike") or name == "one pair":
            tie_break = self.find_note("all the dice of the commonest face; on a tie, (.*)")[1]
            return keep_pattern(name.replace("one pair", "two alike"), digits_in(tie_break))
        if name.endswith("in a row") and name != "five in a row":
            self.find_note("'in a row' is one die of each face in your longest run")
        if name == "two pairs":
            self.find_note(
                "'two pairs' are two dice each of two different faces, even out of a full"
            )
        return keep_pattern(name)
