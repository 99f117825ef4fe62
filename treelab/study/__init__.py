"""Drills that bring back weak topics, timed mock exams, and the record of both."""
