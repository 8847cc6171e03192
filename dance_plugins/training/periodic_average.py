"""A moving average of the weights that costs little."""

from collections.abc import Iterable

from allennlp.training.moving_average import MovingAverage, NamedParameter
from overrides import overrides


@MovingAverage.register("periodic")
class PeriodicAverage(MovingAverage):
    """AllenNLP's `exponential`, with the same `decay` a step, taken once in `every` steps."""

    def __init__(
        self,
        parameters: Iterable[NamedParameter],
        decay: float = 0.9999,
        numerator: float = 1.0,
        denominator: float = 10.0,
        every: int = 10,
    ) -> None:
        super().__init__(parameters)
        self._decay, self._numerator, self._denominator = decay, numerator, denominator
        self._every = every

    @overrides
    def apply(self, num_updates: int | None = None) -> None:
        step = num_updates or 0
        decay = min(self._decay, (self._numerator + step) / (self._denominator + step))
        # Early on, the weights move fast, and a small dataset has few steps in all.
        if step > self._every**2:
            if step % self._every:
                return
            decay **= self._every
        for name, parameter in self._parameters:
            self._shadows[name].lerp_(parameter.data, 1 - decay)
