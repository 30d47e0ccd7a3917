"""Frames, cameras and curves. docs/frames.md lists the frames and units."""
