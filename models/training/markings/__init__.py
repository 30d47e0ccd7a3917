"""Trains markingnet, which reads the road from above, on drawn roads over real surfaces."""
