"""Hand calculations: counts in, exact fractions out. Standard library only."""
