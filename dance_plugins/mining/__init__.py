"""Builds a corpus from raw text: reads paragraphs, extracts pairs and assigns them to splits."""
