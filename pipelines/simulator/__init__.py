"""A made-up drive whose truth is known."""
