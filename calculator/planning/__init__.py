"""The four-field calculator and its scenarios."""
