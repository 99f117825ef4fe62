"""The "which of I, II and III are true" questions, and the statements that they draw."""
