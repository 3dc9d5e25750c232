"""Connections must never take the open files that the database needs. macOS starts a process with 256."""

import sys
from contextlib import suppress

MOST_CONNECTIONS = 400
FEWEST_CONNECTIONS = 24
FILES_WANTED = 2_048
FILES_RESERVED = 96  # For the database, templates, reports and imports.
FILES_PER_CONNECTION = 2  # Its socket, and a temporary file for a large body.


def claim_connections() -> int:
    """Raises this process's limit on open files as far as it may, and gives the connections that fit."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY:
        return MOST_CONNECTIONS
    wanted = FILES_WANTED if ceiling == resource.RLIM_INFINITY else min(FILES_WANTED, ceiling)
    if allowed < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
            allowed = wanted
    fitting = (allowed - FILES_RESERVED) // FILES_PER_CONNECTION
    return max(FEWEST_CONNECTIONS, min(fitting, MOST_CONNECTIONS))
