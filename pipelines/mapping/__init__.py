"""From observations and fixes to elements."""
