"""What each operation does to terms. A value's term equals it mod 2^bits; a flag's is exact."""

from collections.abc import Sequence

from limbwright.ir.operations import Code, Operation
from limbwright.prover.ledger import Gap, Kind
from limbwright.prover.terms import Term
from limbwright.prover.words import Words


def execute(
    words: Words, operation: Operation, operands: Sequence[Sequence[Term]]
) -> list[list[Term]]:
    """The terms of each result, by lane."""
    imm, lanes = operation.imm, range(len(operands[0]))
    match operation.code:
        case Code.PERMUTE:
            return [[operands[0][lane] for lane in imm]]
        case Code.BLEND:
            return [[operands[side][lane] for lane, side in enumerate(imm)]]
        case Code.PERMUTE_IF:
            flags, source = operands
            if_clear, if_set = imm[: len(lanes)], imm[len(lanes) :]
            sides = [(source[if_clear[i]], source[if_set[i]]) for i in lanes]
            return [[_choose(words, operation, flags[i], sides[i]) for i in lanes]]
    by_lane = [_lane(words, operation, *lane) for lane in zip(*operands, strict=True)]
    return [[words.ledger.abbreviate(t) for t in result] for result in zip(*by_lane, strict=True)]


def _lane(words: Words, operation: Operation, a: Term, *rest: Term) -> tuple[Term, ...]:
    bits = operation.operands[0].bits
    b = rest[0] if rest else a

    def read(term: Term) -> Term:
        return words.exact(term, bits)

    def low(term: Term, count: int) -> Term:
        return words.split(term, count)[1]

    match operation.code:
        case Code.ADD:
            return (a + b,)
        case Code.SUB:
            return (a - b,)
        case Code.MUL:
            return (a * b,)
        case Code.SHL:
            return (a << operation.imm[0],)
        case Code.SHR:
            return (words.split(read(a), operation.imm[0])[0],)
        case Code.AND:
            return (_masked(words, a, _constant(words, b, bits)),)
        case Code.XOR:
            pattern = _constant(words, b, bits)
            if pattern not in (0, (1 << bits) - 1):
                raise Gap(Kind.FITS, f"{words.ledger.context} flips only part of a word")
            return (Term.number(pattern) - a if pattern else a,)
        case Code.FUNNEL:
            count = operation.imm[0]
            return (words.split(read(b), count)[0] + (low(a, count) << (bits - count)),)
        case Code.WIDEN:
            return (read(a),)
        case Code.NARROW:
            return (low(a, bits // 2),)
        case Code.MUL_WIDE:
            return (read(a) * read(b),)
        case Code.MUL_PAIR:
            return words.split(read(a) * read(b), bits)[::-1]
        case Code.MUL_LOW32:
            return (low(a, 32) * low(b, 32),)
        case Code.MADD52_LOW | Code.MADD52_HIGH:
            upper, lower = words.split(low(b, 52) * low(rest[1], 52), 52)
            return (a + (lower if operation.code is Code.MADD52_LOW else upper),)
        case Code.ADD_CARRY:
            return words.split(sum(rest[1:], read(a) + read(b)), bits)[::-1]
        case Code.SUB_BORROW:
            quotient, remainder = words.split(read(a) - sum(rest[1:], read(b)), bits)
            return remainder, Term.number(0) - quotient
        case Code.TEST:
            ledger = words.ledger
            is_bit = ledger.in_range(0, read(a), 1)
            if ledger.interval(read(a).polynomial)[1] > 1:
                raise Gap(Kind.FITS, f"{ledger.context} reads a condition above 1", is_bit.text)
            ledger.oblige(Kind.FITS, f"{ledger.context} reads one bit", is_bit)
            return (read(a),)
        case Code.SELECT:
            return (_choose(words, operation, a, rest),)
        case code:
            raise ValueError(f"{code} is not executed lane by lane")


def _choose(words: Words, operation: Operation, flag: Term, sides: Sequence[Term]) -> Term:
    flag = words.name(flag)
    sides = [words.exact(side, operation.results[0].bits) for side in sides]
    # Packed limbs are chosen one by one, so that they can still be told apart.
    packed = any(
        len(side.polynomial.variables) > 1
        and any(monomial and c % 2**32 == 0 for monomial, c in side.polynomial.terms.items())
        for side in sides
    )
    if not packed:
        return words.choose(flag, *map(words.name, sides))
    halves = zip(*(words.split(side, 32) for side in sides), strict=True)
    upper, lower = (words.choose(flag, *half) for half in halves)
    return words.ledger.abbreviate((upper << 32) + lower)


def _constant(words: Words, term: Term, bits: int) -> int:
    if not term.text.isdigit():
        raise Gap(Kind.FITS, f"{words.ledger.context} has a mask that is not a constant")
    return int(term.text) % (1 << bits)


def _masked(words: Words, term: Term, mask: int) -> Term:
    """Splits the term wherever the mask changes, and keeps the runs under its ones."""
    kept, position = [], 0
    while mask:
        ones = mask & 1
        flipped = ~mask if ones else mask
        run = (flipped & -flipped).bit_length() - 1
        term, part = words.split(term, run)
        if ones:
            kept.append((part, 1 << position))
        mask >>= run
        position += run
    return Term.total(kept)
