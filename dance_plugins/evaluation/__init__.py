"""Numerical routines for scores, confidence intervals and significance tests."""
