"""Trained models, as the adviser and the commands use them."""
