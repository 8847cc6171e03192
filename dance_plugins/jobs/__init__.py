"""Runs long jobs over many documents in parallel, and resumes them after an interruption."""
