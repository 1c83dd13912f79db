"""`Command`, `Verb`, and the verbs that are common to all games."""
