"""The `epsbudget` command. Each branch imports its own code, so that a pipeline's commands load no Django."""

import sys

from . import output

USAGE = """\
usage: epsbudget COMMAND [...]

  serve          Migrate the database and serve the site
  record         Record a release in a ledger, from a pipeline
  status         Show what is left of a ledger's budget, from a pipeline
  backup         Copy the SQLite database and the secret key into a new folder
  verify         Check each ledger's stored totals against its entries
  ledgers        List every ledger, with its owner
  rescue         Print a link that gives ledgers a new owner
  prune_owners   List or delete saved work that has not been used for a long time

Django's own commands work too, such as check, migrate, dumpdata, loaddata and shell.
`epsbudget help COMMAND` describes one."""


def main() -> None:
    match sys.argv[1:]:
        case [] | ["help" | "-h" | "--help"]:
            output.write(sys.stdout, USAGE + "\n")
        case ["help", "serve" | "record" | "status" as command]:  # Django does not know these.
            sys.argv[1:] = [command, "--help"]
            main()
        case ["record" | "status", *_] as arguments:
            from . import client_commands

            sys.exit(client_commands.run(arguments))
        case arguments:
            from . import admin_commands

            with output.until_the_reader_leaves():
                admin_commands.run(arguments)
