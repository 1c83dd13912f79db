"""The pilot run that selects the plan which the party follows in a simulation."""
