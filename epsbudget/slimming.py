"""Comments and indentation are for readers of the source. Without them a first visit is a tenth smaller."""

import re
from pathlib import Path
from typing import Any

from django.template import Origin
from django.template.loaders import app_directories, filesystem
from rcssmin import cssmin
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

MINIFIERS = {".js": jsmin, ".css": cssmin}


class FolderLoader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        return re.sub(r"\n\s+", "\n", super().get_contents(origin))


class AppLoader(FolderLoader, app_directories.Loader):
    """For the templates that a wheel carries inside the app."""


class StaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def post_process(self, paths: dict[str, Any], **options: Any) -> Any:
        """Writes slim copies, and has those hashed and compressed in place of the originals."""
        for name, (source, path) in paths.items():
            # Never from the copy: `collectstatic` keeps any that is newer, though another release made it.
            content = Path(source.path(path)).read_bytes()
            copy = Path(self.path(name))
            if copy.suffix in MINIFIERS:
                content = MINIFIERS[copy.suffix](content)
            copy.write_bytes(content)
        return super().post_process({name: (self, name) for name in paths}, **options)
