"""How the shipped models are made. `make models` runs the steps in order."""
