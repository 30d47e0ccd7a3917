"""The default settings."""
