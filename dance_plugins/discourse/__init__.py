"""The inventory of connectives, and finding them with their two sides."""
