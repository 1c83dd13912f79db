"""HTML and CSV reports of the lab's results."""
