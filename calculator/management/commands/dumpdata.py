from django.core.management import CommandParser
from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        # As with --all. The default manager hides a ledger that is being erased, but not its rows,
        # and they cannot be loaded without it.
        parser.set_defaults(use_base_manager=True)
