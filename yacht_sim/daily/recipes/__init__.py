"""How a date becomes draws, and draws become dice and relics.

A *recipe* spells the date, puts a salt round it, hashes that text, takes some steps of arithmetic
to a seed, and starts a generator. So "yacht:2026-12-25" may be hashed by fnv1a into mulberry32.
A recipe is one *supply* of draws; a user's function is another, and dice that were seen a third.

A *layout* says which draw is each die and each relic. If a game takes a new seed for each stage,
the second die of stage 3 is draw 1 of the *stream* whose *key* is (2,), for all count from 0.

A *theory* is a supply, a layout and a way of picking relics. A *day* is a theory on one date.

Hashes, generators and layouts each carry their *bits*: a part of 3 bits is in one game in 2**3.
"""
