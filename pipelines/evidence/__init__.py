"""The frames behind a map: finding them, marking elements on them, and following a drawn box."""
