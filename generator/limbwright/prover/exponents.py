"""Checks that a chain of squarings and multiplications raises to the power that it should."""

from limbwright.maths.chains import Chain


def exponent_breach(chain: Chain, exponent: int) -> str | None:
    """Follows the calls as they are printed: square into the target, then multiply the target."""
    powers = {0: 1}
    for step in chain.steps:
        if step.source not in powers or not 0 <= step.target < chain.slots:
            return f"slot {step.source} or {step.target} is not there"
        if not 0 <= step.squarings <= exponent.bit_length():
            return f"a step squares {step.squarings} times"
        source = powers[step.source]
        if step.squarings:
            powers[step.target] = source = source << step.squarings
        if step.factor is not None:
            if step.factor not in powers:
                return f"slot {step.factor} is read before it is written"
            powers[step.target] = source + powers[step.factor]
    if chain.result not in powers:
        return f"slot {chain.result} is never written"
    reached = powers[chain.result]
    return None if reached == exponent else f"it raises to {reached:#x}, not {exponent:#x}"
