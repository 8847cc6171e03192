"""Print a few predictions: python examples/predict.py runs/demo/model.tar.gz"""

import sys

from dance_plugins import load_predictor

PAIRS = [
    ("We cancelled the trip.", "The roads had flooded."),
    ("The recipe looked easy.", "Nobody could get it right."),
    ("You will miss the bus.", "You don't leave now."),
    ("She was washing the dishes.", "The phone rang."),
]

predictor = load_predictor(sys.argv[1])
for first, second in PAIRS:
    prediction = predictor.predict(first, second)
    label = prediction["label"]
    print(f"{first} [{label}, {prediction['probabilities'][label]:.0%}] {second}")
    for clause in prediction.get("explanation", {}).values():
        if "anchor" in clause:
            print(f"    subject: {clause['subject']}; anchor: {' '.join(clause['anchor'])}")
