"""The mosaic: what the frames show of the road, seen from above."""
