"""Integer expressions as people write them: `2^255 - 19`, `2**255-19`, `2²⁵⁵ − 19`.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | "(" sum ")" | "{" sum "}"
"""

import re
from enum import IntEnum
from typing import NamedTuple

from limbwright.errors import InputError, Origin
from limbwright.spec.wording import quoted

MAX_CHARACTERS = 4096
MAX_BITS = 4096  # of any value along the way
MAX_NESTING = 32

_GRAMMAR = "Write whole numbers, in decimal or 0x hex, joined by + - * / ^ and brackets."
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FROM_SUPERSCRIPTS = str.maketrans(_SUPERSCRIPTS, "0123456789")
_OPERATORS = {
    **{operator: operator for operator in "+-*/^(){}"},
    **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}", "-"),
    **dict.fromkeys("\N{MIDDLE DOT}\N{DOT OPERATOR}\N{ASTERISK OPERATOR}×", "*"),
    r"\cdot": "*",
    r"\times": "*",
    "**": "^",
}
_CLOSERS = {"(": ")", "{": "}"}
_TOKEN = re.compile(
    # Standards print hex in groups of eight digits.
    r"(?P<number>0[xX][0-9a-fA-F]+(?:_[0-9a-fA-F]+|\s+[0-9a-fA-F]{8}\b)*|[0-9]+(?:_[0-9]+)*)"
    rf"|(?P<superscript>[{_SUPERSCRIPTS}]+)"
    r"|\*\*|\\cdot|\\times|\S"
)


class Expression(NamedTuple):
    value: int
    text: str  # plain ASCII, with only the brackets that it needs


class _Binding(IntEnum):
    SUM = 0
    SIGNED = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class _Term(NamedTuple):
    value: int
    text: str
    binding: _Binding

    def spelled(self, at_least: _Binding) -> str:
        return self.text if self.binding >= at_least else f"({self.text})"


def parse_integer(text: str, origin: Origin | None = None) -> int:
    return parse_expression(text, origin).value


def parse_expression(text: str, origin: Origin | None = None) -> Expression:
    term = _Parser(text, origin).parse()
    return Expression(term.value, term.text)


class _Parser:
    def __init__(self, text: str, origin: Origin | None) -> None:
        self._text = text
        self._origin = origin
        self._nesting = 0
        self._tokens = ["", *reversed(self._tokenize())]  # a stack; "" marks the end

    def parse(self) -> _Term:
        if not self._tokens[-1]:
            raise InputError("a number is missing", _GRAMMAR, self._origin)
        term = self._sum()
        self._expect("")
        return term

    def _tokenize(self) -> list[str]:
        if len(self._text) > MAX_CHARACTERS:
            raise self._error(
                f"is longer than {MAX_CHARACTERS:,} characters",
                "Check for a pasting slip: a modulus has at most 1,024 bits, or 309 digits.",
            )
        tokens = []
        for match in _TOKEN.finditer(self._text):
            token = match.group()
            if match.lastgroup == "number":
                tokens.append("".join(token.lower().replace("_", "").split()))
            elif match.lastgroup == "superscript":
                tokens += ["^", token.translate(_FROM_SUPERSCRIPTS)]
            elif token in _OPERATORS:
                tokens.append(_OPERATORS[token])
            else:
                raise self._error(f"is not an integer: unexpected {quoted(token)}")
        return tokens

    def _sum(self) -> _Term:
        left = self._product()
        while self._tokens[-1] in ("+", "-"):
            operator, right = self._tokens.pop(), self._product()
            value = left.value + right.value if operator == "+" else left.value - right.value
            text = f"{left.text} {operator} {right.spelled(_Binding.PRODUCT)}"
            left = self._term(value, text, _Binding.SUM)
        return left

    def _product(self) -> _Term:
        left = self._signed()
        while self._tokens[-1] in ("*", "/"):
            operator, right = self._tokens.pop(), self._signed()
            value = left.value * right.value if operator == "*" else self._quotient(left, right)
            text = f"{left.spelled(_Binding.SIGNED)} {operator} {right.spelled(_Binding.POWER)}"
            left = self._term(value, text, _Binding.PRODUCT)
        return left

    def _quotient(self, dividend: _Term, divisor: _Term) -> int:
        if divisor.value == 0 or dividend.value % divisor.value:
            raise self._error("has a division that is not exact", "Divide only by a factor.")
        return dividend.value // divisor.value

    def _signed(self) -> _Term:
        # Every recursion of the grammar passes through here.
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise self._error(f"nests more than {MAX_NESTING} deep", "Write it more simply.")
        if self._tokens[-1] in ("+", "-"):
            sign, term = self._tokens.pop(), self._signed()
            if sign == "-":
                term = _Term(-term.value, f"-{term.spelled(_Binding.POWER)}", _Binding.SIGNED)
        else:
            term = self._power()
        self._nesting -= 1
        return term

    def _power(self) -> _Term:
        base = self._atom()
        if self._tokens[-1] != "^":
            return base
        self._tokens.pop()
        exponent = self._signed()
        if exponent.value < 0:
            raise self._error("has a negative exponent", "Use exponents of 0 or more.")
        if exponent.value * (base.value.bit_length() - 1) > MAX_BITS:
            raise self._too_large()
        text = f"{base.spelled(_Binding.ATOM)}^{exponent.spelled(_Binding.ATOM)}"
        return self._term(base.value**exponent.value, text, _Binding.POWER)

    def _atom(self) -> _Term:
        token = self._tokens.pop()
        if token in _CLOSERS:
            term = self._sum()
            self._expect(_CLOSERS[token])
            return term
        if token.startswith("0x"):
            return self._term(int(token, 16), token, _Binding.ATOM)
        if token.isdigit():
            return self._term(int(token), token.lstrip("0") or "0", _Binding.ATOM)
        place = f"before {quoted(token)}" if token else "at its end"
        raise self._error(f"lacks a number {place}")

    def _expect(self, wanted: str) -> None:
        token = self._tokens.pop()
        if token == wanted:
            return
        if token[:1].isdigit() or token in _CLOSERS:
            raise self._error(f"lacks an operator before {quoted(token)}")
        raise self._error("has unbalanced brackets", "Close each bracket with its own kind.")

    def _term(self, value: int, text: str, binding: _Binding) -> _Term:
        if value.bit_length() > MAX_BITS:
            raise self._too_large()
        return _Term(value, text, binding)

    def _too_large(self) -> InputError:
        return self._error(
            f"is too large: it goes past {MAX_BITS:,} bits",
            "Check the exponents: a modulus has at most 1,024 bits, and a^b^c means a^(b^c).",
        )

    def _error(self, fault: str, remedy: str = _GRAMMAR) -> InputError:
        return InputError(f"{quoted(self._text)} {fault}", remedy, self._origin)
