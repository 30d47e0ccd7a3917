"""Video files, and their frames."""
