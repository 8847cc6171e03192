"""The `dance` command, with one module per subcommand."""
