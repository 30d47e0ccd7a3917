"""Where the camera was, and which way it looked."""
