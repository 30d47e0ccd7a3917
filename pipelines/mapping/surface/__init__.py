"""What the frames show of the road, projected onto it."""
