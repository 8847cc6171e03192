"""From documents to paragraphs and sentences, with offsets."""
