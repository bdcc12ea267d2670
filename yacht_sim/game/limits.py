"""How large a game may be. Anything larger is refused before work starts."""

MAX_STAGES = 50
MAX_PLAYS = 20
MAX_REROLLS = 10
MAX_POINTS = 10**6
MAX_RELIC_KINDS = 12
MAX_OFFER = 100
MAX_NAME = 100  # characters
MAX_SCORE = 10**15  # below 2**53, so every score is exact as a float and in JSON
MAX_SITUATIONS = 200_000
MAX_DECISIONS = 100_000_000  # two bytes each in a policy's table
MAX_TOTALS = 1_000_000  # situations, once each is split by the run's total
