"""For an analyst: comparisons, cards, days in bulk, sweeps, tuning and clusters."""
