"""The real configs, built as `allennlp train` builds them."""

import json

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.util import prepare_environment

import dance_plugins.plugin  # noqa: F401
from benchmarks.timing import Settings
from dance_plugins.storage.bundled import bundled_folder


def config_path(name: str) -> str:
    return str(bundled_folder("training_configs") / f"{name}.jsonnet")


def load_config(name: str, settings: Settings) -> Params:
    """One epoch on the first `settings.pairs` pairs, with a tenth as many for validation."""
    variables = {"DANCE_DATASET": settings.dataset, "DANCE_PRESET": "default"}
    config = Params.from_file(config_path(name), ext_vars=variables).as_dict(quiet=True)
    reader = config["dataset_reader"]
    config["dataset_reader"] = {**reader, "max_instances": settings.pairs}
    config["validation_dataset_reader"] = {**reader, "max_instances": settings.pairs // 10 + 1}
    cuda_device = (settings.device.index or 0) if settings.device.type == "cuda" else -1
    config["trainer"] |= {"num_epochs": 1, "cuda_device": cuda_device}
    return Params(json.loads(json.dumps(config)))  # Building pops keys, so share no dict.


def build_run(config: Params, folder: str) -> TrainModel:
    prepare_environment(config)
    return TrainModel.from_params(config, serialization_dir=folder, local_rank=0)
