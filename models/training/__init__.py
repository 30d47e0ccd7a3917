"""The recipe that makes the shipped models from public data. Nothing imports it at run time."""
