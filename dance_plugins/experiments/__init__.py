"""Experiment grids: planning training runs, executing them and storing their results."""
