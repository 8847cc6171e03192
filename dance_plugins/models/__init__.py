"""Models that predict the connective of a pair."""
