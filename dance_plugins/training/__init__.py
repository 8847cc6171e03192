"""Trainer components that avoid updating the whole embedding table at every step."""
