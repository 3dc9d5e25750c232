"""A private, throwaway PostgreSQL. `python -m tests.postgres COMMAND` runs a command against one."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def children(pid, command="."):
    found = subprocess.run(["pgrep", "-P", str(pid), "-f", command], capture_output=True, text=True)
    return [int(child) for child in found.stdout.split()]


class Postgres:
    def __init__(self, parent=None, durable=True):
        self.durable = durable  # Otherwise it never waits for the disk.
        # Debian keeps the server's programs off PATH.
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs = Path(initdb).resolve().parent
        self.user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        self.folder = Path(tempfile.mkdtemp(prefix="epsbudget-postgres-", dir=parent))
        self.port, self.password = free_port(), secrets.token_hex(8)
        self.url = f"postgresql://epsbudget:{self.password}@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in self.folder, self.folder / "password":
                shutil.chown(path, self.user)
        login = "-U", "epsbudget", "--pwfile=password", "-A", "password"
        self.run("initdb", *login, "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [self.programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync={self.durable}"
        self.run("pg_ctl", "-l", "log", "-o", options, "start")

    def stop(self):
        """At once, as a crash would."""
        self.run("pg_ctl", "-m", "immediate", "stop")

    @contextmanager
    def hung(self):
        """Its sockets stay open, but nothing answers."""
        main = int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

        def send(number):
            os.kill(main, number)
            for child in children(main):
                with suppress(ProcessLookupError):
                    os.kill(child, number)

        send(signal.SIGSTOP)
        try:
            yield
        finally:
            send(signal.SIGCONT)


if __name__ == "__main__":
    with Postgres(durable=False) as postgres:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"EPSBUDGET_TEST_DATABASE_URL": postgres.url})
    sys.exit(status)
