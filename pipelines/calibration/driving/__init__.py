"""Self-calibration: the lens, the mount and the clock, estimated from a drive."""
