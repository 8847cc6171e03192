"""Files: reading, writing, versioned JSON, caches, downloads, and what an archive holds."""
