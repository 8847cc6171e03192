"""Speed, memory and accuracy measures. Run them with `python -m benchmarks`."""
