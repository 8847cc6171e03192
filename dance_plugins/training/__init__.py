"""Parts of the trainer that keep a step from passing over a whole table of words."""
