"""Writes a polynomial in field elements as a person would."""

from collections.abc import Callable
from itertools import groupby

from limbwright.ir.polynomial import Expression, Polynomial, constant_expression

SWAP = "swap"


def formula(expression: Expression, modulus: int, label: Callable[[str], str] = str) -> str:
    """A polynomial in the swap bit is written as a choice between its two cases."""
    if SWAP in expression.variables:
        if_clear, if_set = (formula(_given_swap(expression, bit), modulus, label) for bit in (0, 1))
        return f"{SWAP} ? {if_set} : {if_clear}"
    signed = {m: (c + modulus // 2) % modulus - modulus // 2 for m, c in expression.terms.items()}
    text = ""
    for monomial in sorted(signed, key=lambda each: (signed[each] < 0, each)):
        size = abs(signed[monomial])
        powers = ((label(name), len(list(run))) for name, run in groupby(monomial))
        factors = [str(size)] * (size != 1 or not monomial)
        factors += [name + {1: "", 2: "²"}.get(power, f"^{power}") for name, power in powers]
        text += f" {'−' if signed[monomial] < 0 else '+'} {'·'.join(factors)}"
    return text.removeprefix(" +").strip() or "0"


def _given_swap(expression: Expression, bit: int) -> Expression:
    return expression.substitute(
        lambda name: constant_expression(bit) if name == SWAP else Polynomial.variable(name)
    )
