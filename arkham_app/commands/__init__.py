"""One module a command.

Each has `add_parser(subparsers)`, which sets `run` to a function of the parsed arguments that
returns the exit status, or None for success. Import heavy libraries inside `run`, so that
`arkham --help` stays quick and works without the extras.
"""
