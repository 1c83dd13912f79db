"""The command-line interface to `live` and `lab`. It contains no game rules."""
