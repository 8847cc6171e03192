"""From runs to the report."""
