"""What has been measured so far, on a scale that a drifting clock speed does not move."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from limbwright.bench.toolchain import BenchError
from limbwright.tuning.lab import Lab
from limbwright.tuning.parts import Variant

MARGIN = 0.01  # by which the planner's choice must be beaten

_LARGEST_WAVE = 8
_SMALLEST_WAVE = 2
_LEADERS = 3
_ROUNDS = 20
_FINALISTS = 4
_DESIGNS = 3
_FINAL_ROUNDS = 30
_HEATS = 5  # each a process of its own, and so with its own luck in addresses


@dataclass(frozen=True)
class Finish:
    variant: Variant
    nanoseconds: float


class Standings:
    def __init__(
        self,
        lab: Lab,
        baseline: Variant,
        clock: Callable[[], float],
        on_wave: Callable[["Standings"], None] = lambda _: None,
    ) -> None:
        self.baseline, self._lab, self._clock, self._on_wave = baseline, lab, clock, on_wave
        started, (key,) = clock(), lab.build([baseline])
        if key is None:
            raise BenchError(f"the planner's choice ({baseline}) cannot be built; report this")
        self._seconds_each = clock() - started
        self._keys: dict[Variant, Hashable | None] = {baseline: key}
        self._owners: dict[Hashable | None, Variant] = {key: baseline}  # the first with that code
        self._scores: dict[Variant, list[float]] = {baseline: [1.0]}
        self._struck: set[Variant] = set()

    def __len__(self) -> int:
        """How many distinct pieces of code have been timed."""
        return len(self._scores)

    def tried(self, variant: Variant) -> bool:
        return variant in self._keys

    def score(self, variant: Variant) -> float | None:
        """Its time, where the baseline's first was 1. None if it is untried or cannot work."""
        owner = self._owners.get(self._keys.get(variant))
        return median(self._scores[owner]) if owner else None

    def ranking(self) -> list[Variant]:
        standing = (each for each in self._scores if each.with_order(None) not in self._struck)
        return sorted(standing, key=lambda variant: median(self._scores[variant]))

    def strike(self, variant: Variant) -> None:
        """Takes its design out of the ranking, under every order."""
        self._struck.add(variant.with_order(None))

    def best_of_each_design(self) -> list[Variant]:
        """The few best designs, each under its best order."""
        best: dict[Variant, Variant] = {}
        for variant in self.ranking():
            best.setdefault(variant.with_order(None), variant)
        return list(best.values())[:_DESIGNS]

    def enter(self, variants: Iterable[Variant], deadline: float) -> None:
        """Builds and times the new ones in waves, for as many as there is time."""
        waiting = [each for each in dict.fromkeys(variants) if not self.tried(each)]
        while waiting and (left := deadline - (started := self._clock())) > 0:
            size = max(_SMALLEST_WAVE, int(left / max(self._seconds_each, left / _LARGEST_WAVE)))
            wave, waiting = waiting[:size], waiting[size:]
            self._race(self._with_new_code(wave))
            self._seconds_each = (self._clock() - started) / len(wave)
            self._on_wave(self)

    def _with_new_code(self, wave: Sequence[Variant]) -> list[Variant]:
        self._keys.update(zip(wave, self._lab.build(wave), strict=True))
        workable = (each for each in wave if self._keys[each] is not None)
        return [
            each for each in workable if self._owners.setdefault(self._keys[each], each) is each
        ]

    def _race(self, newcomers: Sequence[Variant]) -> None:
        """The leaders run again: they set the scale, and one that was lucky falls back."""
        if not newcomers:
            return
        known = list(dict.fromkeys([self.baseline, *self.ranking()[:_LEADERS]]))
        field = [*known, *newcomers]
        times = dict(zip(field, self._lab.time(field, _ROUNDS, 1)[0], strict=True))
        scale = median(median(self._scores[each]) / times[each] for each in known)
        for variant, time in times.items():
            self._scores.setdefault(variant, []).append(time * scale)

    def run_off(self) -> list[Finish]:
        """Those that clearly beat the baseline, fastest first, and then the baseline itself."""
        # Other designs too, since the leaders may all be orders of one.
        field = [self.baseline, *self.ranking()[:_FINALISTS], *self.best_of_each_design()]
        field = list(dict.fromkeys(field))
        heats = self._lab.time(field, _FINAL_ROUNDS, _HEATS)
        least = [min(times) for times in zip(*heats, strict=True)]
        winners = [
            Finish(variant, least[index])
            for index, variant in enumerate(field)
            if least[index] < (1 - MARGIN) * least[0]
            and median(heat[index] / heat[0] for heat in heats) < 1 - MARGIN
        ]
        return [*sorted(winners, key=lambda each: each.nanoseconds), Finish(field[0], least[0])]
