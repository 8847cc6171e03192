"""DatasetReaders, tokenizers, TokenIndexers and TokenEmbedders."""
