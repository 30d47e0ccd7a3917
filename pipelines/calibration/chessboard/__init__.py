"""A lens, measured from pictures of a chessboard."""
