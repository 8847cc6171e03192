"""Pair files and named datasets."""
