"""The `dance` command: one module a subcommand."""
