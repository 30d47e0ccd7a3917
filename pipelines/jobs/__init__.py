"""The work of each command on one survey, or on one drive."""
