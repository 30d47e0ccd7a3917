"""The user's roads: which were driven, where each element lies on them, and their lanes."""
