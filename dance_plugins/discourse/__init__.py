"""The inventory of connectives, and rules that find connectives and the text they join."""
