"""Trains a detector of a user's own kinds of object, from a folder of boxed pictures."""
