"""Live cameras and GPS receivers."""
