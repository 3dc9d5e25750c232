"""A server serves the scripts, styles and images of its own release, whichever ran on its folder before."""

import gzip
import os
import shutil
import sys

import pytest

from ..servers import ROOT, Installation

pytestmark = pytest.mark.slow

MARKS = {
    "site.js": "window.release = '{}';",
    "site.css": ".release-{} {{ top: 0; }}",
    "icon.svg": "<!-- {} -->",
}
INSTALLED_AT = 1_700_000_000  # Before either release was started.


def install(folder, release):
    """The command of a copy of the project, whose static files carry the name of the release."""
    for package in "calculator", "epsbudget", "templates":
        shutil.copytree(ROOT / package, folder / package)
    for name, mark in MARKS.items():
        source = folder / "calculator/static/calculator" / name
        source.write_bytes(source.read_bytes() + mark.format(release).encode())
        os.utime(source, (INSTALLED_AT, INSTALLED_AT))
    return sys.executable, shutil.copy(ROOT / "manage.py", folder)


def files_of_the_first_page(server):
    visitor, files = server.visitor(), []
    for element in visitor.get("/en/").html.select("script[src*='/site.'], [rel=stylesheet], [rel=icon]"):
        answer = visitor.request(
            "GET", element.get("src") or element["href"], headers={"Accept-Encoding": "gzip"}
        )
        is_compressed = answer.headers["Content-Encoding"] == "gzip"
        files.append(gzip.decompress(answer.content) if is_compressed else answer.content)
    return files


def test_an_upgrade_serves_its_own_files_though_the_old_release_ran_after_it_was_installed(tmp_path):
    old, new = install(tmp_path / "old", "theOld"), install(tmp_path / "new", "theNew")
    with Installation(tmp_path / "data", "", old) as installation:
        port = installation.serve().port
    with Installation(tmp_path / "data", "", new) as installation:
        files = files_of_the_first_page(installation.serve(port=port))
    assert [(b"theOld" in file, b"theNew" in file) for file in files] == [(False, True)] * len(MARKS)
