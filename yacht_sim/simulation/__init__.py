"""Monte Carlo: millions of runs, with every roll rolled."""
