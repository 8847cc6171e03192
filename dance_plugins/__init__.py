"""DAnCE predicts the connective that joins two clauses or sentences.

Importing this package is cheap: AllenNLP, PyTorch and spaCy load only when they are used.
"""

__version__ = "0.1.0"
