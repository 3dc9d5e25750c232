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
        """Slims the collected copies, and has those hashed and compressed in place of the originals."""
        for name in paths:
            copy = Path(self.path(name))
            if copy.suffix in MINIFIERS:
                copy.write_bytes(MINIFIERS[copy.suffix](copy.read_bytes()))
        return super().post_process({name: (self, name) for name in paths}, **options)
