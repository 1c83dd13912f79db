"""The version number, in a leaf module that any layer can import without a cycle."""

VERSION = "0.1.0"
