"""Recomputes the constant points in a file: a comb's table and its start, above all."""

from collections.abc import Sequence
from typing import Any

from limbwright.audit.c.elements import Slot
from limbwright.audit.c.glue import Glue
from limbwright.audit.c.replay import residue_in
from limbwright.audit.c.values import require
from limbwright.maths.groups import Point
from limbwright.units.points import PointCode

TEETH = 5


class PointChecks:
    def __init__(self, glue: Glue, points: PointCode) -> None:
        self.glue, self.points, self.p, self.curve = glue, points, glue.modulus, points.curve
        self.group, double = self.curve.group, points.kernels["double"]
        self.shape = glue.shape(double, double.parameters[0])

    def check_comb(self) -> None:
        with self.glue.checking(
            "comb_table", "recomputed from the spec, with comb_start", proves=True
        ):
            self._check_comb()

    def _coordinates(self, point: Point) -> dict[str, int]:
        x, y = point or (0, 1)
        k = self.curve.constants.get("d", 0) * x * y * (1 if self.curve.signed_a == 1 else 2)
        plain = {"X": x, "Y": y, "Z": int(bool(point)), "T": x * y}
        return plain | {"M": y - x, "P": y + x, "D": 2, "K": k}

    def _holds(self, cells: Sequence[Any], slots: Sequence[Slot], point: Point) -> bool:
        wanted = self._coordinates(point)
        return all(residue_in(cells, s, self.p) == wanted[s.name[0]] % self.p for s in slots)

    def _check_comb(self) -> None:
        group, order, scan = self.group, self.curve.order, self.points.kernels["scan_base"]
        rows, spacing = len(self.points.comb.rows), self.points.comb.spacing
        shape, cells = self.glue.shape(scan, scan.parameters[1]), self.glue.table("comb_table")
        bits, count = rows * TEETH * spacing, 1 << TEETH - 1
        covers = len(cells) == rows * shape.length and bits >= 8 * self.curve.scalar_bytes
        require(covers, "it does not cover the scalar")
        doubled = [group.multiply((order + 1) // 2, self.curve.base_point)]
        for _ in range(bits):
            doubled.append(group.add(doubled[-1], doubled[-1]))
        for row in range(rows):
            teeth = doubled[row * TEETH * spacing :: spacing][:TEETH]
            for index in range(count):
                entry = group.identity
                for t, tooth in enumerate(teeth):
                    entry = group.add(
                        entry, tooth if count + index >> t & 1 else group.negate(tooth)
                    )
                slots = [slot for slot in shape.slots if slot.name.endswith(f"_{index}")]
                right = entry and slots and self._holds(cells[row * shape.length :], slots, entry)
                require(right, f"entry {index} of row {row} is wrong")
        offset = (2**bits - 1) * pow(2, -spacing, order) % order
        start = group.multiply(offset, self.curve.base_point)
        right = self._holds(self.glue.table("comb_start"), self.shape.slots, start)
        require(right, "comb_start is wrong")
