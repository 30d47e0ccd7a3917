"""Lanes, from the lines and edges that lie beside each step of a drive."""
