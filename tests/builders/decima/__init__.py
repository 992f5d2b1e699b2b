"""Decima files, written from the specification and sharing no code with the readers."""
