"""The memory of a constant. Each point in it is checked to be the multiple that its hint names."""

from itertools import product

from limbwright.ir.data import Constant, Holds, Limbs, extent, fixed
from limbwright.prover.procedures.algebra import UNIVERSE, Gap, Sym
from limbwright.prover.procedures.groups import Held
from limbwright.prover.procedures.logic import bits_of
from limbwright.prover.procedures.memory import Cell, Layer, Memory
from limbwright.prover.procedures.values import Values, letters_in, parts_of

_MOST_INDEX_BITS = 6


def constant_memory(constant: Constant, values: Values) -> Memory:
    words = list(constant.values)
    if len(words) != fixed(extent(constant.type)):
        raise Gap(f"{constant.name} has the wrong number of words")
    if not constant.multiples:
        return Memory(constant.name, dict(enumerate(words)))
    _, kind = next(parts_of(constant.type))
    if not isinstance(kind, Limbs) or kind.holds not in (Holds.POINT, Holds.COORDINATES):
        raise Gap(f"the type of {constant.name} is not one of points")
    curve, stride = values.curve, kind.shape.length
    entries = [words[at : at + stride] for at in range(0, len(words), stride)]
    if constant not in UNIVERSE.remembered:
        given = (
            letters_in(values.elements(kind.shape, each, constant.name)[0]) for each in entries
        )
        pairs = zip(constant.multiples, given, strict=True)
        UNIVERSE.remembered[constant] = [(curve.constant(n, each), each) for n, each in pairs]
    points = UNIVERSE.remembered[constant]
    for point, coordinates in points:
        curve.hold(Held(point, coordinates, is_affine=coordinates.get("Z", 1) == 1))

    def entry(index: Sym) -> list[Cell]:
        """An index that is not known gives one of the points that its bits allow."""
        if index.number is not None:
            return list(entries[index.number])
        bits = bits_of(index) if index.lies_in(0, len(entries) - 1) else None
        free = [at for at, each in enumerate(bits or ()) if each.number is None]
        if bits is None or len(free) > _MOST_INDEX_BITS:
            raise Gap(f"an index of {constant.name} has too many values to try")
        known = sum(each.constant << at for at, each in enumerate(bits) if at not in free)
        choices = map(sum, product(*((0, 1 << at) for at in reversed(free))))
        point = curve.chosen([bits[at] for at in free], [points[known + n][0] for n in choices])
        names = [slot.name for slot in kind.shape.slots]
        is_affine = curve.is_infinite(point) == 0
        spelled = curve.coordinates(point, "".join(name[0] for name in names), is_affine)
        return values.cells(kind.shape, [{name: spelled[name[0]] for name in names}])

    return Memory(constant.name, {}, (Layer(0, stride, None, entry),))
