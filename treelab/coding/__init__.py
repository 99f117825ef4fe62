"""Coding exercises: checked in the student's own kernel, or exported to otter-grader."""
