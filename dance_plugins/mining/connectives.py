"""The public import path of `opening_connective`."""

from dance_plugins.discourse.mentions import Mention, opening_connective

__all__ = ["Mention", "opening_connective"]
