"""One tree type for hand-built and fitted trees: routing, rules, pruning and reasons."""
