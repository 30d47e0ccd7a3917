"""The lines, areas and flat things that a card's own classes become."""
