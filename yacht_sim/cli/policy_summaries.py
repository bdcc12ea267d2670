"""What each built-in policy does, in a line, for `compare --help` and for reports."""

POLICY_SUMMARIES = {
    "optimal-score": "Has the highest mean score over the whole run.",
    "optimal": "Loses the run least often, and then scores most.",
    "max-points": "Makes each play score most on average.",
    "greedy": "Makes the very next roll score most on average.",
    "most-common": "Keeps the commonest face, and rerolls the rest.",
    "triple-or-better": "Keeps the commonest face until Three of a Kind or better.",
    "target-aware": "Keeps the commonest face until it can clear the stage.",
    "straight-chaser": "Keeps one of each face, towards a Large Straight.",
    "stand": "Never rerolls.",
    "reroll-all": "Rerolls all five dice, every time.",
}
