"""Montgomery curves, y^2 = x^3 + A x^2 + x: their ladder steps, and two ways with a fixed base.

Each step doubles (X2 : Z2), or (X3 : Z3) if the swap bit is set, and adds the two. Their sum does
not depend on their order, so only the doubling looks at the bit.
"""

from dataclasses import dataclass, replace

from limbwright.errors import InputError
from limbwright.ir.data import Number, Place
from limbwright.ir.kernel import Kernel
from limbwright.ir.procedure import Procedure
from limbwright.kernels.ladders import SCHEDULES, STATE, Formula, loop_kernel
from limbwright.kernels.operands import Bit, StepInputs
from limbwright.library.line import Line, stands_for
from limbwright.library.points import Points
from limbwright.library.writer import Writer, array, bit_of, constant, hidden, octets
from limbwright.limbs.circuit import Circuit
from limbwright.limbs.design import Design
from limbwright.limbs.forms import Vector
from limbwright.limbs.lanes import LaneCircuit
from limbwright.limbs.representations import open_field
from limbwright.maths import xline
from limbwright.maths.digits import bytes_for
from limbwright.maths.groups import Edwards
from limbwright.maths.shape import trailing_zeros
from limbwright.prover.laws import Law
from limbwright.prover.postconditions.ladders import clamped, product_x
from limbwright.prover.procedures.claims import Claims
from limbwright.spec.groups import LEAST_ORDER_BITS, GroupCurve
from limbwright.spec.model import Curve, Orders, Pins, Scalars

TITLE = "Montgomery curve"
_UPPER = (0, 0, 1, 1)


def identity(curve: Curve) -> tuple[int, int]:
    return 1, 0


def description(curve: Curve) -> str:
    return f"y^2 = x^3 + A x^2 + x, with A = {curve.constants['A']}."


# Ladder steps


def _a24(c: Circuit, given: StepInputs) -> int:
    p = c.field.modulus
    return (given.curve.constants["A"] + 2) * pow(4, -1, p) % p


def doubled(c: Circuit, given: StepInputs, total: Vector, difference: Vector) -> list[Vector]:
    aa, bb = c.sqr(total, "AA"), c.sqr(difference, "BB")
    e = c.sub(aa, bb, "E")
    f = c.times(e, [_a24(c, given)], "F", plus=bb)
    return [c.mul(aa, bb, "new_X2"), c.mul(e, f, "new_Z2")]


def sequential(c: Circuit, given: StepInputs) -> list[Vector]:
    """5M + 4S + 1C."""
    x2, z2, x3, z3 = given.state
    a, b = c.add(x2, z2, "A"), c.sub(x2, z2, "B")
    cc, d = c.add(x3, z3, "C"), c.sub(x3, z3, "D")
    da, cb = c.mul(d, a, "DA"), c.mul(cc, b, "CB")
    chosen = c.select(given.swap, a, cc, "own_A"), c.select(given.swap, b, d, "own_B")
    u, v = c.add(da, cb, "U"), c.sub(da, cb, "V")
    vv, uu = c.sqr(v, "VV"), c.sqr(u, "new_X3")
    return [*doubled(c, given, *chosen), uu, c.mul(vv, given.base[0], "new_Z3")]


def two_way(c: LaneCircuit, given: StepInputs) -> list[Vector]:
    """3M + 2S + 1C, after Faz Hernández."""
    first, second = c.hadamard(given.state[0], "A_B"), c.hadamard(given.state[1], "C_D")
    cross = c.mul(first, c.permute(second, (1, 0)), "DA_CB")
    squares = c.sqr(c.select(given.swap, first, second, "own"), "AA_BB")
    added = c.sqr(c.hadamard(cross, "U_V"), "UU_VV")
    mixed = c.hadamard(squares, "S_E")
    left = c.times(mixed, (0, _a24(c, given)), "AA_F", plus=squares)
    right = c.blend(c.permute(c.pack(squares), (1, 0)), mixed, (0, 1))
    return [c.mul(left, right, "new_X2_Z2"), c.mul(added, given.base[0], "new_X3_Z3")]


def _opening(c: LaneCircuit, state: Vector, swap: Bit) -> tuple[Vector, Vector]:
    """(AA, BB, DA, CB) and (S, E, U, V)."""
    left = c.permute_if(swap, c.hadamard(state, "A_B_C_D"), (0, 1, 3, 2), (2, 3, 1, 0))
    products = c.mul(left, c.permute(left, (0, 1, 0, 1)), "AA_BB_DA_CB")
    return products, c.hadamard(products, "S_E_U_V")


def _closing(
    c: LaneCircuit, left: Vector, products: Vector, mixed: Vector, base: Vector
) -> list[Vector]:
    """(AA, F, UU, VV) * (BB, E, Z1, X1)."""
    lower = c.blend(c.permute(c.pack(products), (1, 0, 3, 2)), mixed, (0, 1, 0, 1))
    return [c.mul(left, c.blend(lower, base, _UPPER), "new_state")]


def four_way(c: LaneCircuit, given: StepInputs) -> list[Vector]:
    """2M + 1S + 1C, after Nath and Sarkar. F is carried together with the squares."""
    products, mixed = _opening(c, given.state[0], given.swap)
    limbs = c.operand(mixed, "S_E_U_V")
    lower = c.wide_add(c.scale(limbs, (0, _a24(c, given), 0, 0), "AA_F"), products, "AA_F")
    left = c.reduce(c.blend(lower, c.product(limbs, limbs, "UU_VV"), _UPPER), "AA_F_UU_VV")
    return _closing(c, left, products, mixed, given.base[0])


def four_way_split(c: LaneCircuit, given: StepInputs) -> list[Vector]:
    """The same, with each of the two squares spread over two lanes."""
    products, mixed = _opening(c, given.state[0], given.swap)
    limbs = c.operand(mixed, "S_E_U_V")
    lower = c.times(limbs, (0, _a24(c, given), 0, 0), "AA_F", plus=products)
    left = c.blend(lower, c.square_upper_pair(limbs, "UU_VV"), _UPPER)
    return _closing(c, left, products, mixed, given.base[0])


def four_way_any(c: LaneCircuit, given: StepInputs) -> list[Vector]:
    """2M + 1S for an A of any size, after Hisil, Egrice and Yassi."""
    _, mixed = _opening(c, given.state[0], given.swap)
    squares = c.sqr(mixed, "SS_EE_UU_VV")
    fixed = c.blend(c.constant(0, given.curve.constants["A"], 0, 0), given.base[0], _UPPER)
    right = c.blend(c.permute(mixed, (1, 0, 3, 2)), fixed, (0, 1, 1, 1))
    last = c.mul(c.blend(mixed, squares, (0, 1, 1, 1)), right, "t_w_X3_Z3")
    # X2 = SS - EE and Z2 = w + 2t.
    t = c.permute(last, (1, 0, 3, 2))
    addends = c.blend(c.permute(squares, (1, 0, 3, 2)), c.add(t, t, "twice_t"), (0, 1, 0, 1))
    addends = c.blend(addends, c.constant(0, 0, 0, 0), _UPPER)
    return [c.signed_sum(c.blend(squares, last, (0, 1, 1, 1)), addends, (-1, 1, 1, 1), "new_state")]


def four_way_thesis(c: LaneCircuit, given: StepInputs) -> list[Vector]:
    """2M + 1S + 1C: Faz Hernández's algorithm 4.4.17, with g1 = 2 Z_P and f5 = e2^2."""
    second = (0, 1, 0, 0)
    state = c.permute_if(given.swap, given.state[0], (0, 1, 2, 3), (2, 3, 0, 1))
    sums, twice = c.hadamard(state, "A_B_C_D"), c.add(state, state, "twice")
    left = c.blend(c.permute(sums, (0, 0, 0, 2)), c.permute(twice, (0, 0, 2, 2)), second)
    products = c.mul(left, c.blend(c.permute(sums, (1, 1, 3, 1)), twice, second), "AB_E_DA_CB")
    bases = c.blend(c.blend(products, sums, second), c.hadamard(products, "U_V"), _UPPER)
    squares = c.sqr(bases, "X2_BB_UU_VV")
    left = c.times(products, (0, _a24(c, given), 0, 0), "X2_F_UU_VV", plus=squares)
    right = c.blend(c.blend(c.constant(1, 1, 1, 1), products, second), given.base[0], _UPPER)
    return [c.mul(left, right, "new_state")]


STEPS: dict[str, Formula] = {
    "sequential": sequential,
    "2-way": two_way,
    "4-way": four_way,
    "4-way-split": four_way_split,
    "4-way-any": four_way_any,
    "4-way-thesis": four_way_thesis,
    "2x2": two_way,
    "4x2": four_way,
}


# A fixed base, by the right-to-left ladder: Faz Hernández's algorithm 4.4.21


def table_step(c: Circuit, given: StepInputs) -> list[Vector]:
    """3M + 2S: adds a table point, given as mu = (x + 1) / (x - 1), to one of the two points.

    Its difference from that point is the other point, which moves to (X3 : Z3).
    """
    x2, z2, x3, z3 = given.state
    x, z = c.select(given.swap, x2, x3, "X"), c.select(given.swap, z2, z3, "Z")
    other_x = c.select(given.swap, x3, x2, "other_X")
    other_z = c.select(given.swap, z3, z2, "other_Z")
    scaled, a = c.mul(c.sub(x, z, "B"), given.base[0], "C"), c.add(x, z, "A")
    d, e = c.sqr(c.add(a, scaled, "U"), "D"), c.sqr(c.sub(a, scaled, "V"), "E")
    return [c.mul(other_z, d, "new_X2"), c.mul(other_x, e, "new_Z2"), other_x, other_z]


def double_step(c: Circuit, given: StepInputs) -> list[Vector]:
    x, z = given.state
    return doubled(c, given, c.add(x, z, "A"), c.sub(x, z, "B"))


def table_kernel(name: str, curve: Curve, design: Design) -> Kernel:
    def body(c: Circuit) -> list[Vector]:
        state = c.read("state", c.form("state"), STATE, written=True)
        entry = c.read("mu", replace(c.form(), name="table entry"), stream=True)
        swap = c.read_word("swap", 1, stream=True)
        return table_step(c, StepInputs(curve, state, entry, swap))

    return loop_kernel(name, "one right-to-left ladder step", design, SCHEDULES["sequential"], body)


def double_kernel(name: str, curve: Curve, design: Design) -> Kernel:
    def body(c: Circuit) -> list[Vector]:
        state = c.read("state", c.form("point"), STATE[:2], written=True)
        return double_step(c, StepInputs(curve, state, []))

    return loop_kernel(name, "one doubling", design, SCHEDULES["sequential"], body)


@dataclass(frozen=True)
class BaseTable:
    """The ladder turns (P - S, S) into S + (k / 2^doublings) P, and the doublings remove S."""

    start: tuple[int, int]  # x(P - S) and x(S), where S has order 4
    entries: tuple[int, ...]  # (x + 1) / (x - 1) for each point 2^i P
    doublings: int


def base_table(curve: Curve) -> BaseTable | None:
    """None unless a point of order 4 lies beside the base point, and the scalars clear it.

    The base point must be known to have odd order, so that no difference is of order 1 or 2.
    """
    p, base, doublings = curve.prime.modulus, curve.base, trailing_zeros(curve.scalars.multiple)
    if curve.model != "montgomery" or doublings < 2:
        return None
    on_twist = xline.is_on_twist(p, curve.model, curve.constants, base)
    order = curve.orders.twist_order if on_twist else curve.orders.order
    if order is None or order % 2 == 0:
        return None
    a = curve.constants["A"]

    def y_squared(x: int) -> int:
        return x * (x * x + a * x + 1) % p

    from sympy.ntheory import sqrt_mod  # slow to import

    for offset in (1, p - 1):  # the points that double to (0, 0)
        if (ys := sqrt_mod(y_squared(base) * y_squared(offset), p)) is not None:
            break
    else:
        return None
    slope_squared = (y_squared(base) + y_squared(offset) + 2 * min(ys, p - ys)) * pow(
        base - offset, -2, p
    )
    entries, x = [], base
    for _ in range(curve.scalars.largest.bit_length() - doublings):
        entries.append((x + 1) * pow(x - 1, -1, p) % p)
        x = (x * x - 1) ** 2 * pow(4 * y_squared(x), -1, p) % p
    return BaseTable(((slope_squared - a - base - offset) % p, offset), tuple(entries), doublings)


def doubling(line: Line) -> Kernel | None:
    """In the scalar field. None unless every scalar ends in two zeros."""
    curve, field = line.curve, line.field
    if curve.model != "montgomery" or curve.scalars.multiple % 4:
        return None
    law = Law("double", curve.model, curve.constants)
    return field.shelf.add(double_kernel("double", curve, field.design), field.design, law)


def by_table(
    w: Writer, result: Place, scalar: Place, line: Line, table: BaseTable, double: Kernel
) -> None:
    curve, field = line.curve, line.field
    built, law = (
        table_kernel("table_ladder", curve, field.design),
        Law("table", curve.model, curve.constants),
    )
    ladder = field.shelf.add(built, field.design, law)
    limbs, encode = Number(len(field.design.layout), "LIMBS"), open_field(field.design).encode
    doublings = Number(table.doublings, "DOUBLINGS")
    steps = line.scalar_bits - doublings
    start = constant(
        "table_start",
        array(array(field.word, limbs), 4),
        [limb for value in (table.start[0], 1, table.start[1], 1) for limb in encode(value)],
        "The right-to-left ladder starts from (P - S, S): P is the base point, and S has order 4.",
    )
    entries = constant(
        "table",
        array(array(field.word, limbs), steps),
        [limb for value in table.entries for limb in encode(value)],
        "(x + 1) / (x - 1) for each point 2^i P.",
    )
    state, swaps = w.local("state", start.kind), w.local("swaps", array(field.word, steps))
    k = w.local("k", line.clamped)
    w.call(line.clamp, k, scalar)
    for i in w.upto("i", steps):
        w.set(swaps[i], hidden(bit_of(k, doublings + i) ^ bit_of(k, doublings + i - 1)))
    w.copy(state, start)
    w.call(ladder, state, entries, swaps, steps)
    w.comment("The top bit chooses S + (k / 2^DOUBLINGS) P, and the doublings remove S.")
    top = w.local("top", array(field.word, 1))
    w.set(top[0], hidden(bit_of(k, line.scalar_bits - 1)))
    for part in w.upto("part", 2):
        w.call(field.kernel("select"), state[part], state[part + 2], state[part], top)
    w.call(double, state.part(0, 2), doublings)
    for index, name in enumerate("xz"):
        w.copy(result[0].member(name), state[index])


# A fixed base, by a comb on the same curve in Edwards form


@dataclass(frozen=True)
class EdwardsForm:
    """A point's x on the Montgomery curve is sign * (1 + y) / (1 - y)."""

    curve: GroupCurve
    sign: int


def edwards_form(curve: Curve) -> EdwardsForm | None:
    """None unless the form's addition is complete, and the base point's odd order is known."""
    p, u = curve.prime.modulus, curve.base
    if curve.model != "montgomery":
        return None
    big_a, on_twist = curve.constants["A"], xline.is_on_twist(p, curve.model, curve.constants, u)
    order = curve.orders.twist_order if on_twist else curve.orders.order
    if not order or order.bit_length() < LEAST_ORDER_BITS or order % 2 == 0:
        return None
    if _is_square(big_a * big_a - 4, p):
        return None

    from sympy.ntheory import sqrt_mod  # slow to import

    # The base point is (u, 1) on b v^2 = u^3 + A u^2 + u. Negating u negates A and b.
    b = u * (u * u + big_a * u + 1) % p
    sign = 1 if _is_square((big_a + 2) * b, p) else -1
    a = -1 if p % 4 == 1 else 1
    if not b or (sign * u + 1) % p == 0:
        return None
    scale = sqrt_mod((big_a + 2 * sign) * pow(a * b, -1, p), p)
    d = a * (big_a - 2 * sign) * pow(big_a + 2 * sign, -1, p) % p
    x, y = min(scale, p - scale) * u % p, (sign * u - 1) * pow(sign * u + 1, -1, p) % p
    group = Edwards(p, a % p, d)
    if group.multiply(order, (x, y)) != group.identity:
        return None
    top = 8 * bytes_for(curve.scalars.largest) - 1
    constants, scalars = {"a": a % p, "d": d}, Scalars(1, top, top)
    edwards = GroupCurve(
        curve.name, "edwards", curve.prime, constants, x, scalars, Orders(order), base_y=y
    )
    return EdwardsForm(edwards, sign)


def _is_square(number: int, p: int) -> bool:
    return pow(number, p // 2, p) != p - 1


def by_comb(w: Writer, result: Place, scalar: Place, line: Line, points: Points, sign: int) -> None:
    w.call(_comb(line, points, sign), result, scalar)


def _comb(line: Line, points: Points, sign: int) -> Procedure:
    w = Writer("comb_multiply")
    result, scalar = (
        w.writes("result", line.fractions(1)),
        w.reads("scalar", octets(line.scalar_size)),
    )
    field, twisted = line.field, "-" if points.curve.inner_a < 0 else ""
    d = f"{twisted}(A - 2) / (A + 2)" if sign > 0 else f"{twisted}(A + 2) / (A - 2)"
    w.comment(
        f"The comb is on the Edwards curve {twisted}x^2 + y^2 = 1 + d x^2 y^2, where d = {d}. Its "
        f"point (X : Y : Z) is this curve's (Z + Y : {'Z - Y' if sign > 0 else 'Y - Z'})."
    )
    total, xyz = w.local("sum", points.point), w.local("xyz", array(field.fe, 3))
    k, y, z = w.local("k", line.clamped), xyz[1], xyz[2]
    w.call(line.clamp, k, scalar)
    w.call(points.multiply_base, total, k.part(0, line.scalar_size))
    w.call(points.read_point, xyz, total)
    w.call(field.add, result[0].member("x"), z, y)
    w.call(field.sub, result[0].member("z"), *((z, y) if sign > 0 else (y, z)))

    def ensures(c: Claims) -> None:
        c.line.relate(c.curve, clamped(c, c[scalar].old))
        stands_for(c[result][0], product_x(c, c[scalar].old, line.curve.base))

    return w.done(ensures=ensures)


def fixed_base(curve: Curve, pins: Pins) -> EdwardsForm | BaseTable | None:
    """The pinned kind of table, or else the fastest that the curve allows, if any."""
    pinned = pins.strategy.get("table")
    form = None if pinned == "ladder" else edwards_form(curve)
    chosen = form or (None if pinned == "edwards" else base_table(curve))
    if pinned and not chosen:
        raise InputError(
            f"{curve.name} cannot have `table: {pinned}`",
            "Leave the choice to the planner. docs/curves.md says what each table needs.",
            pins.origin,
        )
    return chosen
