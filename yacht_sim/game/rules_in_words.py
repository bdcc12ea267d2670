"""Describe a set of rules in plain sentences, for a reader who has never seen a rules file."""

from yacht_sim.base.wording import format_count, join_items
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.relics import Relics
from yacht_sim.game.rules import Rules


def describe_rules(rules: Rules) -> list[str]:
    """Return a paragraph each on the stages, a play, the hands and the relics."""
    return [
        _describe_stages(rules),
        _describe_a_play(rules),
        _describe_hands(rules),
        _describe_relics(rules.relics),
    ]


def _describe_stages(rules: Rules) -> str:
    targets = _list_in_words([f"{target:,}" for target in rules.targets])
    sentences = [
        f"A run has {format_count(rules.stages, 'stage')}, which must be cleared in turn.",
        f"Each gives you {format_count(rules.plays, 'play')} to reach its target score, starting "
        "from nothing.",
        f"The target is {targets}." if rules.stages == 1 else f"The targets are {targets}.",
    ]
    if rules.use_all_plays:
        sentences.append("You make all of a stage's plays, even after reaching its target.")
    else:
        sentences.append("A stage ends as soon as its target is reached.")
    sentences.append("Falling short loses the run, and clearing the last stage wins it.")
    sentences.append("Won or lost, the run's score is all the points that it earned.")
    if rules.stage_bonus:
        sentences.append(f"Each stage cleared adds a bonus of {rules.stage_bonus:,} to that.")
    if rules.spare_play_bonus:
        bonus = f"{rules.spare_play_bonus:,}"
        sentences.append(f"Each play left over in a cleared stage adds a bonus of {bonus}.")
    return join_items(sentences)


def _describe_a_play(rules: Rules) -> str:
    if not rules.rerolls:
        return "In a play you roll five dice once, and score the best hand that they show."
    times = "once" if rules.rerolls == 1 else f"up to {rules.rerolls} times"
    return (
        f"In a play you roll five dice. You may keep any of them and reroll the rest, {times}. "
        "You then score the best hand that they show."
    )


def _describe_hands(rules: Rules) -> str:
    hands = [f"{name} {rules.scores[hand]:,}" for hand, name in HAND_NAMES.items()]
    straights = [join_items(range(start, start + 4), "-") for start in rules.small_straight_starts]
    return (
        f"The hands' points are: {_list_in_words(hands)}. A Yacht is five alike, a Large Straight "
        "is five in a row, and Chance is any roll at all. A Small Straight is "
        f"{_list_in_words(straights or ['never scored'], 'or')}."
    )


def _describe_relics(relics: Relics) -> str:
    if not relics.on_offer(held=()):
        return "There are no relics, so points are never multiplied."
    names = [f"×{multiplier:,}" for multiplier in relics.multipliers]
    sentences = [
        "A cleared stage's prize is a relic, which multiplies the points of every later hand.",
        "The multipliers of several relics are multiplied together.",
    ]
    if relics.draw == "cycle":
        sentences.append(f"They come in the order {join_items(names, ', ')}, over and over.")
    else:
        if len(set(relics.weights)) == 1:
            odds = "with equal chances"
        else:
            odds = f"with chances in the ratio {join_items(relics.weights, ' : ')}"
        repeats = "each comes only once" if relics.draw == "unique" else "any may come again"
        sentences.append(f"A relic is drawn from {_list_in_words(names)} {odds}, and {repeats}.")
        if relics.offer > 1:
            sentences.append(f"You get the largest of {relics.offer} such draws.")
    if relics.slots is not None:
        sentences.append(f"No more come once you hold {relics.slots:,}.")
    return join_items(sentences)


def _list_in_words(items: list[str], conjunction: str = "and") -> str:
    """Return a list such as `2, 4 and 6`."""
    if len(items) == 1:
        return items[0]
    return f"{join_items(items[:-1], ', ')} {conjunction} {items[-1]}"
