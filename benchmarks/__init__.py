"""Speed, memory and accuracy measures. Run them with `python -m benchmarks`."""

from pathlib import Path

ESSAY = Path(__file__).with_name("essay.txt")
"""A model-written essay of 498 words. It never changes, so that releases can be compared."""
