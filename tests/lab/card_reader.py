"""A reader who has only a card's printed text and the game's rules, and shares no code with it.

A term that the text does not explain cannot be used, and orders of preference are read from it.
"""

import functools
import math
import re


def read_card(text):
    """The policy that `text` describes."""
    text_of_lines = re.findall(r"(?m)^ ?\d+\. (.*?)\.(?: \(worth .*\))?$", text)
    reader = Reader(text.lower())
    reader.told("use the first tip whose conditions hold and whose dice you have")
    lines = [reader.line(line.lower().removeprefix("otherwise ")) for line in text_of_lines]

    def policy(state):
        keeps = (keep(tuple(state.dice)) for tests, keep in lines if all(t(state) for t in tests))
        return next(keep for keep in keeps if keep is not None)

    return policy


def digits(text):
    return [int(digit) for digit in re.findall(r"\d", text)]


def first_held(choices):
    @functools.cache
    def keep(dice):
        return next((c for c in choices if all(c.count(f) <= dice.count(f) for f in c)), None)

    return keep


class Reader:
    def __init__(self, text):
        self.text = text

    def told(self, pattern):
        found = re.search(pattern, self.text)
        assert found, f"the card does not say: {pattern}"
        return found

    def line(self, words):
        conditions, move = re.fullmatch(r"(.*?)((?:keep|confirm\b|reroll all).*)", words).groups()
        return [self.condition(c) for c in re.split("[,:] ", conditions) if c], self.move(move)

    def condition(self, words):
        if words in ("on the last play", "before the last play"):
            self.told("'the last play' is when the stage has just one play left")
            return lambda state: (state.plays_left == 1) == words.startswith("on")
        if left := re.fullmatch(r"with (one|two)( or more)? rerolls? left", words):
            least = ["one", "two"].index(left[1]) + 1
            return lambda state: least <= state.rerolls_left <= (math.inf if left[2] else least)
        if words == "if confirming would reach the target":
            self.told("'reach the target' is to leave the stage's score at the target or above")
            return lambda state: state.score + state.points * state.multiplier >= state.target
        if poor := re.fullmatch("with (.* or less)", words):
            barred = re.findall(r"no (.+?)(?:,| and|$)", self.told(rf"'{poor[1]}' is (.*)\.")[1])
            shapes = [self.shape(name) for name in barred]
            return lambda state: not any(shape(tuple(state.dice)) for shape in shapes)
        return self.needing(words)

    def needing(self, words):
        self.told(
            "'needing' is the target less the stage's score so far, or 0 if that is passed, "
            "divided by the multiplier and by the stage's plays left, this one included, and "
            "rounded up. ranges include both ends"
        )
        form = r"needing (up to )?(\d+)(?: to (\d+)|( or more))?(?: a play)?"
        up_to, first, last, more = re.fullmatch(form, words).groups()
        low, high = 0 if up_to else int(first), math.inf if more else int(last or first)

        def holds(state):
            short = max(state.target - state.score, 0)
            return low <= math.ceil(short / (state.multiplier * state.plays_left)) <= high

        return holds

    def move(self, words):
        if words in ("confirm", "reroll all five"):
            return lambda dice: dice if words == "confirm" else []
        name = words.split(" ", 1)[1]
        if listed := re.search(
            rf"'{name}' (?:is|are) the first that you have of: (.*)\.", self.text
        ):
            items = listed[1].split(", ")
            if all(map(digits, items)):
                return first_held([digits(item) for item in items])
            moves = [self.move(f"keep {item}") for item in items]
            return lambda dice: next(filter(None, (move(dice) for move in moves)), None)
        if name.startswith("one each of"):
            self.told(f"'{name}' is as many of those as you have, even none")
            return lambda dice: [face for face in digits(name) if face in dice]
        if re.fullmatch(r"[\d-]+|a \d and a \d", name):
            return first_held([digits(name)])
        if name.endswith("alike") or name == "one pair":
            order = digits(self.told("all the dice of the commonest face; on a tie, (.*)")[1])
            return self.shape(name.replace("one pair", "two alike"), order)
        if name.endswith("in a row") and name != "five in a row":
            self.told("'in a row' is one die of each face in your longest run")
        if name == "two pairs":
            self.told("'two pairs' are two dice each of two different faces, even out of a full")
        return self.shape(name)

    def shape(self, name, faces=range(1, 7)):
        """Finds the most dice that there are of this shape."""
        if name in ("a full house", "two pairs"):
            most = 3 if name == "a full house" else 2
            return first_held([[a] * most + [b] * 2 for a in faces for b in faces if a != b])
        least = ["two", "three", "four", "five"].index(name.split()[0]) + 2
        counts = range(5, least - 1, -1)
        if name.endswith("alike"):
            return first_held([[face] * count for count in counts for face in faces])
        assert name.endswith("in a row"), name
        return first_held([list(range(low, low + count)) for count in counts for low in faces])
