"""The kinds of question, a module for each part of the course."""
