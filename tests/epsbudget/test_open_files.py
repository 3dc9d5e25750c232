import socket
from contextlib import ExitStack

import pytest

from ..servers import Installation, command_after
from ..steps import add_entry, new_ledger, totals


@pytest.mark.parametrize("hard_limit", [256, 1024])
def test_idle_connections_leave_files_for_the_database(tmp_path, hard_limit):
    command = command_after(
        f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard_limit}))"
    )
    with Installation(tmp_path / "data", command=command) as installation, ExitStack() as idle:
        server = installation.serve()
        for _ in range(260):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=20))
        assert server.visitor().get("/healthz").status == 200
        assert totals(add_entry(new_ledger(server.visitor()), "0.25")) == ("0.25", "0", "0.75")
