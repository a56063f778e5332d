"""Straight-line field arithmetic in the notation of the Explicit-Formulas Database.

text    = {[name "=" sum] (line end | ";")}
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom ["^" number]
atom    = number | name | "(" sum ")" | "select" "(" name "," sum "," sum ")"
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from limbwright.errors import InputError, Origin
from limbwright.spec.wording import quoted

MAX_CHARACTERS = 20_000
MAX_DEPTH = 100  # of the tree of one assignment
MAX_NESTING = 32
MAX_NAME = 32
MAX_DIGITS = 400

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_TOKEN = re.compile(rf"0[xX][0-9a-fA-F]+|[0-9]+|{NAME.pattern}|\*\*|[²³]|\S")
_SPELLINGS = {"**": "^", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "×": "*", "\N{MIDDLE DOT}": "*"}
_POWERS = {"²": "2", "³": "3"}
_GRAMMAR = "Write lines such as `A = (Y1-X1)*(Y2-X2)`, with + - * ^ and round brackets."
_END = ""


@dataclass(frozen=True)
class Place:
    origin: Origin
    column: int = 1

    def error(self, cause: str, remedy: str) -> InputError:
        return InputError(f"column {self.column}: {cause}", remedy, self.origin)


@dataclass(frozen=True)
class Tree:
    """`kind` is number, name, select, negate, or one of + - * / ^."""

    kind: str
    operands: tuple["Tree", ...] = ()
    name: str = ""  # of a value, or of the bit that selects
    number: int = 0  # a literal, or an exponent
    place: Place = field(default=Place(Origin("formula")), compare=False, repr=False)
    depth: int = field(default=1, compare=False, repr=False)

    def walk(self) -> Iterator["Tree"]:
        for operand in self.operands:
            yield from operand.walk()
        yield self


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Tree
    text: str = field(compare=False)  # in plain ASCII, spelled from its tokens
    place: Place = field(compare=False, repr=False)


class _Token(NamedTuple):
    text: str
    place: Place


def parse_assignments(text: str, start: Place) -> tuple[Assignment, ...]:
    """`start` is where the first line begins. The others begin in the same column."""
    _check_length(text, start)
    assignments = []
    for offset, line in enumerate(text.split("\n")):
        origin = Origin(start.origin.source, (start.origin.line or 1) + offset)
        column = start.column
        for statement in line.partition("#")[0].split(";"):
            if statement.strip():
                assignments.append(_Parser(statement, Place(origin, column)).assignment())
            column += len(statement) + 1
    if not assignments:
        raise start.error("the formula is empty", _GRAMMAR)
    return tuple(assignments)


def parse_value(text: str, start: Place) -> Tree:
    """The right side of an assignment alone."""
    _check_length(text, start)
    return _Parser(text, start).value()


def _check_length(text: str, start: Place) -> None:
    if len(text) > MAX_CHARACTERS:
        raise start.error(
            f"the formula is longer than {MAX_CHARACTERS:,} characters", "Split it into several."
        )


def _tokens(text: str, start: Place) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        word, place = match.group(), Place(start.origin, start.column + match.start())
        if word in _POWERS:
            yield from (_Token("^", place), _Token(_POWERS[word], place))
            continue
        word = _SPELLINGS.get(word, word)
        if not (word.isascii() and (word[0].isalnum() or word in "+-*/^()=,")):
            raise place.error(f"unexpected {quoted(word)}", _GRAMMAR)
        most = MAX_DIGITS if word[0].isdigit() else MAX_NAME
        if len(word) > most:
            raise place.error(f"{quoted(word)} is too long", f"Use at most {most} characters.")
        yield _Token(word, place)
    yield _Token(_END, Place(start.origin, start.column + len(text.rstrip())))


def _number(text: str) -> int:
    return int(text, 16 if text[1:2] in ("x", "X") else 10)


class _Parser:
    def __init__(self, text: str, start: Place) -> None:
        self._tokens = list(_tokens(text, start))[::-1]  # a stack
        self._nesting = 0

    @property
    def _next(self) -> str:
        return self._tokens[-1].text

    def assignment(self) -> Assignment:
        text = "".join(token.text for token in reversed(self._tokens)).replace("=", " = ")
        name = self._name("the name to assign")
        self._expect("=")
        return Assignment(name.text, self.value(), text, name.place)

    def value(self) -> Tree:
        tree = self._sum()
        self._expect(_END)
        return tree

    def _sum(self) -> Tree:
        left = self._product()
        while self._next in ("+", "-"):
            left = _branch(self._tokens.pop(), left, self._product())
        return left

    def _product(self) -> Tree:
        left = self._signed()
        while self._next in ("*", "/"):
            left = _branch(self._tokens.pop(), left, self._signed())
        return left

    def _signed(self) -> Tree:
        # Every recursion of the grammar passes through here.
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise _too_deep(self._tokens[-1].place)
        if self._next in ("+", "-"):
            sign, tree = self._tokens.pop(), self._signed()
            if sign.text == "-":
                tree = _branch(_Token("negate", sign.place), tree)
        else:
            tree = self._atom()
            if self._next == "^":
                caret = self._tokens.pop()
                if not self._next[:1].isdigit():
                    raise self._lacks("a whole number as the exponent")
                tree = _branch(caret, tree, number=_number(self._tokens.pop().text))
        self._nesting -= 1
        return tree

    def _atom(self) -> Tree:
        if self._next == "(":
            self._tokens.pop()
            tree = self._sum()
            self._expect(")")
            return tree
        if self._next[:1].isdigit():
            token = self._tokens.pop()
            return Tree("number", number=_number(token.text), place=token.place)
        token = self._name("a name, a number or '('")
        if token.text != "select":
            return Tree("name", name=token.text, place=token.place)
        self._expect("(")
        bit, sides = self._name("the name of a bit"), []
        for _ in range(2):
            self._expect(",")
            sides.append(self._sum())
        self._expect(")")
        return _branch(_Token("select", bit.place), *sides, name=bit.text)

    def _name(self, what: str) -> _Token:
        if not self._next[:1].isalpha():
            raise self._lacks(what)
        return self._tokens.pop()

    def _expect(self, wanted: str) -> None:
        if self._next == wanted:
            self._tokens.pop()
        elif wanted in (_END, ")") and (self._next[:1].isalnum() or self._next == "("):
            raise self._lacks("an operator", "Write each product with *, as in `2*A*(B+C)`.")
        else:
            raise self._lacks(quoted(wanted) if wanted else "the end of the line")

    def _lacks(self, what: str, remedy: str = _GRAMMAR) -> InputError:
        found = quoted(self._next) if self._next else "the end of the line"
        return self._tokens[-1].place.error(f"expected {what}, but found {found}", remedy)


def _branch(token: _Token, *operands: Tree, name: str = "", number: int = 0) -> Tree:
    depth = 1 + max(operand.depth for operand in operands)
    if depth > MAX_DEPTH:
        raise _too_deep(token.place)
    return Tree(token.text, operands, name, number, token.place, depth)


def _too_deep(place: Place) -> InputError:
    return place.error("this line is too long or nests too deep", "Split it into several lines.")
