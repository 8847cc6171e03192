"""The project's own experiments, and the recipes of the models that it ships."""
