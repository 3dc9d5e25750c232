"""Install from a wheel and from a git URL, and have each serve the example. Needs a package index."""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from .examples import WORKED_FIGURES
from .servers import ROOT, Installation


def check(source, folder):
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / "bin"
    subprocess.run(
        [programs / "pip", "install", "--quiet", "-c", ROOT / "constraints.txt", source], check=True
    )
    with Installation(folder / "data", postgres="", command=[programs / "epsbudget"]) as installation:
        visitor = installation.serve().visitor()
        page = visitor.get("/ja/")
        assert page.figures == WORKED_FIGURES
        assert page.text("#status") == "予算内"
        assert visitor.get(page.html.select_one("[rel=stylesheet]")["href"]).status == 200
    print(f"{source} serves the example")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", scratch, ROOT], check=True
        )
        check(next(Path(scratch).glob("*.whl")), Path(scratch, "wheel"))
        check(f"git+{ROOT.as_uri()}", Path(scratch, "git"))
