"""The search in one part: the planner's candidates, a climb, and then the instruction order."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice

from limbwright.spec.choices import STRATEGY_CHOICES
from limbwright.tuning import moves
from limbwright.tuning.parts import Part, Variant
from limbwright.tuning.standings import Standings

_HOPELESS = 1.15  # a move that slows one variant by this much is not tried on others
_SYSTEMATIC_SEEDS = 16
_SEEDS_CARRIED_OVER = 4
_SEEDS_AT_ONCE = 8
_BARREN_WAVES = 3  # after so many with no new code, more seeds will not help

# When each stage must end, as a share of the time. The run-off has what is left.
_STARTS, _CLIMB, _SYSTEMATIC, _END = 0.25, 0.45, 0.7, 0.9


def search(
    part: Part,
    standings: Standings,
    earlier: Sequence[Variant],
    clock: Callable[[], float],
    deadline: float,
) -> None:
    """`earlier` are the winners of past searches. Ends early if it runs out of things to try."""
    begun = clock()
    has_order = standings.baseline.design.target.assembly and "order" not in part.pins.strategy

    def by(share: float) -> float:
        return begun + (deadline - begun) * (share if has_order else share * _END / _CLIMB)

    standings.enter([*earlier, *moves.starts(part)], by(_STARTS))
    _climb(part, standings, clock, by(_CLIMB))
    if has_order:
        _try_systematic_orders(standings, by(_SYSTEMATIC), by(_END))
        _try_random_orders(standings, clock, by(_END))
        _climb(part, standings, clock, by(_END))


def _climb(part: Part, standings: Standings, clock: Callable[[], float], deadline: float) -> None:
    """Tries the neighbours of the best variant not yet left, until all the best have been."""
    left: set[Variant] = set()
    hopeless: set[moves.Move] = set()
    while clock() < deadline:
        best = standings.best_of_each_design()
        if not (origin := next((each for each in best if each not in left), None)):
            return
        left.add(origin)
        steps = {move: v for move, v in moves.neighbours(part, origin) if move not in hopeless}
        standings.enter(steps.values(), deadline)
        limit = _HOPELESS * (standings.score(origin) or 0)
        hopeless |= {move for move, v in steps.items() if (standings.score(v) or 0) > limit}


def _best_designs(standings: Standings) -> list[Variant]:
    return [each.with_order(None) for each in standings.best_of_each_design()]


def _try_systematic_orders(standings: Standings, first_deadline: float, deadline: float) -> None:
    """All of them on the best design. The best design depends on the order, so others follow."""
    best, *others = _best_designs(standings)
    standings.enter(map(best.with_order, range(_SYSTEMATIC_SEEDS)), first_deadline)
    seeds = [v.design.strategy.order for v in standings.ranking() if v.with_order(None) == best]
    good = [seed for seed in seeds if seed is not None][:_SEEDS_CARRIED_OVER]
    standings.enter((each.with_order(seed) for seed in good for each in others), deadline)


def _try_random_orders(standings: Standings, clock: Callable[[], float], deadline: float) -> None:
    """The runner-up gets one wave in three."""
    places, barren = cycle((0, 0, 1)), 0
    while clock() < deadline and barren < _BARREN_WAVES:
        design = _best_designs(standings)[: next(places) + 1][-1]
        variants = (design.with_order(int(seed)) for seed in STRATEGY_CHOICES["order"])
        before = len(standings)
        standings.enter(
            islice((v for v in variants if not standings.tried(v)), _SEEDS_AT_ONCE), deadline
        )
        barren = 0 if len(standings) > before else barren + 1
