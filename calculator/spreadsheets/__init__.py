"""Bytes to entries and entries to bytes. No ORM, no request and no wording."""
