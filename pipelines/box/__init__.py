"""Unattended capture from a live camera and receiver."""
