"""Invitations, tokens, handing over, recovery and the Data page."""
