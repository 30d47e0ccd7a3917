"""The jobs that take many drives: merging, comparing, and spreading them over workers."""
