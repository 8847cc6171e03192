"""From raw text to a corpus of pairs: files, paragraphs, pairs, then splits."""
