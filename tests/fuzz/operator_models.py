"""Usage: operator_models.py FOLDER. Saves the model of each case of the operators' test."""

import sys
from pathlib import Path

from graphs import model_of
from test_operators import CASES

for number, (inputs, body, _, opset) in enumerate(CASES):
    model = model_of(inputs, body, opset)
    Path(sys.argv[1], f"operator_{number}.onnx").write_bytes(model.SerializeToString())
