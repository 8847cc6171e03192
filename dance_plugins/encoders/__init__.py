"""Clause encoders: thin `Seq2VecEncoder` wrappers around the layers in `dance_plugins.nn`."""
