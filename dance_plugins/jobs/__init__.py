"""Long jobs over many documents: workers, and resuming after a kill."""
