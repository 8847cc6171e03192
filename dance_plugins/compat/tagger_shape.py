"""Lets a tagger with `start_from` take the size of its backbone from that archive.

This must precede the saving of the config, since the new archive is loaded without its parent.
"""

from pathlib import Path
from typing import Any

from allennlp.commands import train
from allennlp.common import Params
from allennlp.models import archival

from dance_plugins.compat.patching import wrap
from dance_plugins.storage.backbone_settings import with_backbone
from dance_plugins.storage.bundled import find_archive

_SHAPE = ("layers", "adapted_layers", "rank")


def apply() -> None:
    wrap(train, "train_model", _with_the_parents_shape)


def _with_the_parents_shape(original: Any, params: Params, *args: Any, **kwargs: Any) -> Any:
    model = params.params.get("model")
    if _is_tagger(model) and (archive := model.get("start_from")):
        with archival.extracted_archive(find_archive(archive)) as folder:
            parent = archival.Params.from_file(Path(folder, archival.CONFIG_NAME)).params["model"]
        if _is_tagger(parent):
            shape = {k: v for k, v in with_backbone(parent)["backbone"].items() if k in _SHAPE}
            stated = {*model, *model.get("backbone", ())}
            params["model"] = with_backbone(model | {k: shape[k] for k in shape.keys() - stated})
    return original(params, *args, **kwargs)


def _is_tagger(model: Any) -> bool:
    return isinstance(model, dict) and model.get("type") == "fault_tagger"
