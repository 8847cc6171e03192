"""Predictors that take raw text."""
