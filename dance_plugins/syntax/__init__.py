"""From text to parsed clauses and their dependency-anchor graphs."""
