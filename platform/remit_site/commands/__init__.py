"""One module for each `remit` subcommand, each with a `command`."""
