"""Monte Carlo simulation: estimate a policy's results by playing millions of runs, roll by roll.

The simulator never samples from the exact evaluator's distributions, so each checks the other.
It rests on four standard techniques.

Counter-based random numbers
    No generator carries state from one draw to the next. A draw is 32 bits, hashed from the seed,
    the run's number, the stage, the play and the roll. Results therefore cannot depend on how the
    work is divided among threads, and any one run can be replayed without the others.

Common random numbers
    A draw does not depend on the policy either. Policies simulated with one seed meet the same
    luck, so the difference between them, taken run by run, has a smaller standard error than
    independent samples would give.

Look-up tables
    The policy is first asked for its keep in every state, and the rules are worked out for every
    hand in every situation. Playing is then only hashing and reading arrays.

Blocks of runs
    Runs are played 16,384 at a time. Within a block, all the runs that are in the same situation
    (stage, plays left, score and relics) make their play together, in simple loops that the
    compiler can vectorise.

For example, take one reroll. A run shows 1 2 6 6 6, and the policy's table says to keep the sixes.
Two dice can fall in 36 ways, numbered from 0 to 35. Say that the draw for this roll is 2**31, half
of its range. That picks throw 18, which is 30 in base six and so means the faces 4 and 1. Another
table gives the result for that keep and that throw: the roll 1 4 6 6 6.

The modules, from the top down:

    simulator       `simulate`, which checks the arguments and divides the runs among workers
    sample          `Sample`, the result
    intervals       standard errors and confidence intervals
    tally           the sums that are kept in place of the runs themselves
    plays           listing every play of a sample, on the loop in `play_kernel`
    runners         playing a batch of runs, on the kernels or else on the plain Python engine
    dealer          the same draws as the kernels make, for that engine (`game.engine`)
    kernel_tables   the look-up tables
    kernels         the random numbers and the compiled loops
"""
