"""Advice on the connectives of running text."""
