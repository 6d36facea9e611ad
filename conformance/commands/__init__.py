"""One module for each subcommand: `configure` declares its arguments and `execute` returns its exit code."""
