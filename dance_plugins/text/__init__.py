"""Splits documents into paragraphs and sentences, and tracks their offsets."""
