"""From what a user gives to recordings: which files, in which order, on which clock."""
