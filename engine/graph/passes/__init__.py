"""Functions from one graph to another."""
