"""An inexpensive moving average of the model's weights."""

from collections.abc import Iterable

from allennlp.common.checks import ConfigurationError
from allennlp.training.moving_average import MovingAverage, NamedParameter
from overrides import overrides


@MovingAverage.register("periodic")
class PeriodicAverage(MovingAverage):
    """An exponential moving average of the weights that is updated only periodically.

    It approximates AllenNLP's `ExponentialMovingAverage` with the same decay per step.

    Registered as a `MovingAverage` with the name "periodic".

    # Parameters

    parameters : `Iterable[NamedParameter]`
        The named parameters to average. AllenNLP supplies them.
    decay : `float`, optional (default = `0.9999`)
        The maximum decay per step. The actual decay is
        `min(decay, (numerator + step) / (denominator + step))`.
    numerator : `float`, optional (default = `1.0`)
        The numerator in that formula.
    denominator : `float`, optional (default = `10.0`)
        The denominator in that formula.
    every : `int`, optional (default = `10`)
        The number of steps between updates. During the first `every ** 2` steps, the average is
        updated at every step.
    """

    def __init__(
        self,
        parameters: Iterable[NamedParameter],
        decay: float = 0.9999,
        numerator: float = 1.0,
        denominator: float = 10.0,
        every: int = 10,
    ) -> None:
        if every < 1:
            raise ConfigurationError("every must be at least 1")
        super().__init__(parameters)
        self._decay, self._numerator, self._denominator = decay, numerator, denominator
        self._every = every

    @overrides
    def apply(self, num_updates: int | None = None) -> None:
        step = num_updates or 0
        decay = min(self._decay, (self._numerator + step) / (self._denominator + step))
        # Update at every step at first, because the weights change quickly then and a small dataset
        # has few steps in total.
        if step > self._every**2:
            if step % self._every:
                return
            decay **= self._every
        for name, parameter in self._parameters:
            self._shadows[name].lerp_(parameter.data, 1 - decay)
