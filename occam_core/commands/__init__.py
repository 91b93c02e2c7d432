"""One module for each `occam` subcommand."""
