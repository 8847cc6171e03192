"""Builds a report from finished runs."""
