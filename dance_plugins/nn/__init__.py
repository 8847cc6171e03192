"""Layers in plain PyTorch and PyTorch Geometric, with no AllenNLP."""
