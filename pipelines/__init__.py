"""From a camera and a GPS receiver to a map of the road."""
