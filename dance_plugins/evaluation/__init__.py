"""Scores, intervals and tests: arithmetic only."""
