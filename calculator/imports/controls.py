"""A choice in the preview."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    label: object
    options: Mapping[Any, object]
    current: str | None  # None while it awaits the user.
    hint: str = ""
