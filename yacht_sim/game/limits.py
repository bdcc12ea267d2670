"""Limits on the size of a game. Rules that exceed one are refused before any long work starts."""

# Limits on single settings.
MAX_STAGES = 50
MAX_PLAYS = 20  # in a stage
MAX_REROLLS = 10  # in a play
MAX_POINTS = 10**6  # for a hand, before the multiplier
MAX_RELIC_KINDS = 12
MAX_OFFER = 100  # relics drawn at once, of which the largest is taken
MAX_NAME = 100  # characters in the name of a set of rules

# Limits on what the settings lead to together. A situation is where a run stands as a play begins:
# its stage, plays left, score and relics. The solver lists every one that a run can reach.
MAX_SCORE = 10**15  # a run's total; below 2**53, so every score is exact as a float and in JSON
MAX_SITUATIONS = 200_000
MAX_DECISIONS = 100_000_000  # situations x rerolls x rolls; each takes two bytes in a table
MAX_TOTALS = 1_000_000  # situations, if each total that a run can have there counts separately
