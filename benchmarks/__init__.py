"""Speed, as ratios measured in one run. Each benchmark first checks that both sides agree."""
