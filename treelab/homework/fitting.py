"""Questions that ask a student to fit a tree to a table of their own."""
