"""Patches to AllenNLP 2.10.1. Each patch documents its reason, and `apply` installs them all."""

from functools import cache


@cache
def apply() -> None:
    from dance_plugins.compat import (
        archives,
        commands,
        console,
        hub,
        libraries,
        run_folder,
        settings,
        tagger_shape,
        training,
    )

    patches = libraries, training, archives, commands, console, hub, settings, run_folder
    for module in (*patches, tagger_shape):
        module.apply()
