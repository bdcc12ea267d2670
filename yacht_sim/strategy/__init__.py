"""Policies, the tables that they become, the solver and exact evaluation.

A keep is the dice held back from a reroll, and a policy is a function that picks the keep in any
state of the game. A policy's table records its keep at every decision that a run can meet.

A good order in which to read it:

1. `runmap` turns a set of rules into a finite Markov decision process.
2. `solver` finds the best policy for that process, for one of the aims in `objectives`.
3. `policies` turns any policy into a table of keeps, which `policy_arrays` stores.
4. `exact` works out the results of such a table without sampling.
"""
