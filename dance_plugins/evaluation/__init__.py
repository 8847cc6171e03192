"""From runs to scores, intervals, tests and the report."""
