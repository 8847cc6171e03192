"""Parses text into clauses and their dependency-anchor graphs."""
