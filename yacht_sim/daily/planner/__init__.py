"""Find the best way to play a day whose dice are known.

The game reads its dice in order from a sequence that is fixed for the day. A position in that
sequence is called a slot, to tell it from a die's position on the table. Once the sequence is
known nothing is left to chance, and planning is a deterministic dynamic programme:

- A state is a situation (stage, plays left, score and relics) and the slot at which the next play
  starts.
- An action is an outcome of one play: the hand that it ends on, and how many slots it uses. A
  breadth-first search over the play's keeps finds the outcomes that can be reached from each slot.
- The hand gives the next situation, and the slots used give the next slot.
- A state's value is the best that the rest of the run can do: the most stages, then the most
  points, then the fewest rerolls. Values are computed backwards from the last stage.

For example, take one stage with a target of 13, two plays, and one reroll in each, on these dice:

    slot   0  1  2  3  4    5  6  7  8  9   10 11 12 13 14   15 16 17 18 19
    face   4  4  4  1  2    3  3  3  3  3    1  2  5  6  1    2  6  5  1  6

The first roll is 4 4 4 1 2. Here are three of the first play's outcomes:

    keep      hand                  next slot   best second hand      total
    all five  Three of a Kind (3)       5       Yacht (12)             15
    4 4 4     Full House (6)            7       Three of a Kind (3)     9
    none      Yacht (12)               10       Two Pair (2)           14

So the best plan confirms the worst of these hands, because of the dice that it leaves for later.

`search` holds the dynamic programme and the entry points. `play_outcomes` runs the search inside a
play, `hand_groups` says what each hand does, and `unknown_dice` values a play that runs past the
known dice. The compiled loops are in `kernels`, and `packed_dice` builds their look-up tables.
"""
