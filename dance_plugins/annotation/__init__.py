"""Annotating discourse relations in raw text: in Python, in spaCy, and as a job over files."""
