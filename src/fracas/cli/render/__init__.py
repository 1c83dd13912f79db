"""Terminal rendering of fights and simulation results."""
