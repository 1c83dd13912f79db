"""Monte Carlo simulation of fights and adventuring days, and experiments built on it."""
