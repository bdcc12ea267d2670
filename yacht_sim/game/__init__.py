"""The game itself: dice, hands, rules, and one readable engine that plays a run."""
