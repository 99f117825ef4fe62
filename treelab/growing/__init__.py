"""Column encoding and the split search. This is the only layer that knows numba.

Read `entries`, `criteria`, `search` and `divide` for the compiled loops, then `grow`.
"""
