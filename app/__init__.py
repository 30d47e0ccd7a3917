"""What a person touches: commands, settings and messages."""
