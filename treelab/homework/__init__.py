"""Homework: one notebook out, a different paper for each student, and grades from saved answers.

`Paper` is what a student's notebook uses. `build`, `grade` and `export` are the instructor's.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
