"""Builds the unit that a curve's model calls for."""

from limbwright.spec.groups import GroupCurve
from limbwright.spec.model import Curve
from limbwright.targets import Target
from limbwright.units.curves import curve_unit
from limbwright.units.groups import group_unit
from limbwright.units.unit import PinsFor, Unit


def unit_of_curve(curve: Curve, target: Target, pins_for: PinsFor) -> Unit:
    if isinstance(curve, GroupCurve):
        return group_unit(curve, target, pins_for)
    return curve_unit(curve, target, pins_for)
