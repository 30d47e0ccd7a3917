"""Signs and lights: tracked, triangulated and joined."""
