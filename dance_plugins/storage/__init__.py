"""File handling: reading, writing, versioned JSON, caches, downloads and model archives."""
