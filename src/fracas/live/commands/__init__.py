"""The table language's parser, and the verbs that act on a live fight."""
