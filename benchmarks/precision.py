"""Prints every accuracy metric in int8 and in float32. The argument is the directory of public data."""

import sys
from pathlib import Path

from rich.progress import Progress

from persona_engine import Engine
from persona_engine.model.network import Network
from persona_engine.model.predictor import ItemPredictor
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.evaluation.evaluate import evaluate_model

if __name__ == "__main__":
    public, int8 = PublicData(Path(sys.argv[1])), Engine.load(device="cpu")
    network = Network.from_directory(int8.model_directory, "cpu")
    predictor = ItemPredictor(network, int8.predictor.corrector, int8.predictor.calibration)
    engines = (int8, Engine(predictor, int8.speller, int8.model_directory))
    print("| Figure | int8 | fp32 |\n|---|---|---|")
    for metrics in zip(
        *(evaluate_model(each, public, "test", Progress(disable=True)).metrics for each in engines), strict=True
    ):
        print(f"| {metrics[0].name} | {' | '.join(metric.format_value(metric.value) for metric in metrics)} |")
