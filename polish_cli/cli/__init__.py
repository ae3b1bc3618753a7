"""The command line: a thin skin on the library. Heavy imports wait inside each command."""
