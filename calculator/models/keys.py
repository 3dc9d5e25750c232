"""Recovery keys, API tokens and report links: random, shown once, and stored only as a hash."""

import base64
import hashlib
import re
import secrets
import textwrap
import unicodedata

# Base32 has no 0, 1 or 8, so someone who types one has misread a letter.
_MISREAD = str.maketrans("018", "OIB")


def digest(*parts: str) -> str:
    """A fast hash is enough: no search can cover 160 random bits."""
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()


def new_token() -> str:
    return secrets.token_hex(20)


def new_recovery_key() -> str:
    return "-".join(textwrap.wrap(base64.b32encode(secrets.token_bytes(20)).decode(), 4))


def recovery_digest(typed: str) -> str:
    """The same in any letter case or width, and with any separators."""
    return digest(re.sub("[^A-Z2-7]", "", unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)))
