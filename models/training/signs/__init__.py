"""What signnet learns from: each country's artwork, drawn boards and numbers, and real crops."""
