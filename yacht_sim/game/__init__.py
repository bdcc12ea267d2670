"""The game itself: its dice, hands and rules, and a readable engine that plays one run.

A run is a series of stages, each with a target score. A stage allows a few plays. In a play, five
dice are rolled, some are kept and the rest rerolled, and the hand that they end on is scored.
A stage's prize is a relic, which multiplies all the later scores. A policy is a function that
plays: it is shown the state of the run, and chooses which dice to keep.

    dice, hands, keeps, lattice   faces, the nine hands, and keeps in words and by number
    rules, relics, limits         the settings of a game; `rules_file` reads and writes them
    transition                    what scoring a hand does to a run
    state, policy                 what a policy is shown, and how its answer is read
    engine                        `Run`, which is played one step at a time
    record                        runs as text, read with `pasting`, `moves` and `suggest_rules`
    scoring                       the points of many rolls at once
"""
