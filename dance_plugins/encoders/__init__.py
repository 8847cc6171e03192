"""Clause encoders: Seq2VecEncoders, thin over `dance_plugins.nn`."""
