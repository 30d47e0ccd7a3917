"""Lines, crossings and areas on the road."""
