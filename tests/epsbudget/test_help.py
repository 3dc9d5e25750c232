import sys

import pytest

from epsbudget import cli


def test_help_lists_our_commands_and_none_that_would_do_harm(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["epsbudget", "help"])
    cli.main()
    text = capsys.readouterr().out
    listed = [line.split()[0] for line in text.splitlines() if line.startswith("  ")]
    assert listed == ["serve", "record", "status", "backup", "verify", "ledgers", "rescue", "prune_owners"]
    assert "flush" not in text
    assert "startapp" not in text


def test_help_describes_a_command_that_django_does_not_know(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["epsbudget", "help", "record"])
    with pytest.raises(SystemExit):
        cli.main()
    assert "--epsilon" in capsys.readouterr().out
