"""JSON for plans and pipelines."""
