"""Every mend to AllenNLP 2.10.1, each with its reason. `apply` puts them in place."""

from functools import cache


@cache
def apply() -> None:
    from dance_plugins.compat import archives, commands, hub, libraries, training

    for module in (libraries, training, archives, commands, hub):
        module.apply()
