"""The `epsbudget` command. Each branch imports its own code, so that a pipeline's commands load no Django."""

import sys

USAGE = """\
usage: epsbudget serve [--host 127.0.0.1] [--port 8000] [--workers N]
       epsbudget record --label LABEL --epsilon EPSILON [...]
       epsbudget status
       epsbudget COMMAND [...]    another command; `epsbudget help` lists them"""


def main() -> None:
    match sys.argv[1:]:
        case [] | ["-h" | "--help"]:
            print(USAGE)
        case ["record" | "status", *_] as arguments:
            from . import client_commands

            sys.exit(client_commands.run(arguments))
        case arguments:
            from . import admin_commands

            admin_commands.run(arguments)
