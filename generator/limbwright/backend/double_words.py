"""Rewrites 128-bit values as pairs of registers, for scalar assembly."""

from collections.abc import Mapping, Sequence

from limbwright.ir.operations import FLAG, Chain, Code, Operation, Value

_WORD = 64
_ONES = 2**_WORD - 1


class _Splitter:
    def __init__(self) -> None:
        self.output: list[Operation] = []
        self.pairs: dict[Value, tuple[Value, Value]] = {}
        self.same: dict[Value, Value] = {}
        self.numbers: dict[Value, int] = {}
        self.phase = ""
        self.zero = self.constant(0)

    def emit(
        self, code: Code, operands: Sequence[Value], *imm: int, second: int = 0
    ) -> tuple[Value, ...]:
        results = tuple(Value(-1, bits, "half") for bits in (_WORD, second) if bits)
        self.output.append(Operation(code, results, tuple(operands), imm, self.phase))
        return results

    def constant(self, number: int) -> Value:
        (value,) = self.emit(Code.CONST, (), number)
        self.numbers[value] = number
        return value

    def rewrite(self, operation: Operation) -> None:
        self.phase, result = operation.phase, operation.results[0]
        operands = [self.same.get(value, value) for value in operation.operands]
        if operation.code is Code.CONST:
            self.numbers[result] = operation.imm[0]
        if result.bits > _WORD:
            self.pairs[result] = self._pair(operation, operands)
        elif operation.code is Code.NARROW:
            self.same[result] = self.pairs[operands[0]][0]
        elif operation.code is Code.AND and self.numbers[operands[1]] == _ONES:
            self.same[result] = operands[0]
        else:
            self.output.append(
                Operation(
                    operation.code, operation.results, tuple(operands), operation.imm, self.phase
                )
            )

    def _pair(self, operation: Operation, operands: Sequence[Value]) -> tuple[Value, Value]:
        code, zero = operation.code, self.zero
        match code:
            case Code.CONST:
                return self.constant(operation.imm[0] & _ONES), self.constant(
                    operation.imm[0] >> _WORD
                )
            case Code.WIDEN:
                return operands[0], zero
            case Code.MUL_WIDE:
                low, high = self.emit(Code.MUL_PAIR, operands, second=_WORD)
                return low, high
        (low, high), (other_low, other_high) = self.pairs[operands[0]], self.pairs[operands[-1]]
        match code:
            case Code.ADD | Code.SUB:
                chained = Code.ADD_CARRY if code is Code.ADD else Code.SUB_BORROW
                low, flag = self.emit(chained, (low, other_low), Chain.PLAIN, second=FLAG)
                return low, self.emit(chained, (high, other_high, flag), Chain.PLAIN, second=FLAG)[
                    0
                ]
            case Code.AND:
                return self._masked(low, other_low), self._masked(high, other_high)
            case Code.MUL:
                product, upper = self.emit(Code.MUL_PAIR, (low, other_low), second=_WORD)
                for cross in ((high, other_low), (low, other_high)):
                    if 0 not in map(self.numbers.get, cross):
                        (upper,) = self.emit(Code.ADD, (upper, *self.emit(Code.MUL, cross)))
                return product, upper
            case Code.SHL:
                count = operation.imm[0]
                if count >= _WORD:
                    return zero, self._shifted(Code.SHL, low, count - _WORD)
                (upper,) = self.emit(Code.FUNNEL, (high, low), _WORD - count)
                return self._shifted(Code.SHL, low, count), upper
            case Code.SHR:
                count = operation.imm[0]
                if count >= _WORD:
                    return self._shifted(Code.SHR, high, count - _WORD), zero
                return self.emit(Code.FUNNEL, (high, low), count)[0], self._shifted(
                    Code.SHR, high, count
                )
        raise ValueError(f"{code} has no form on register pairs")

    def _shifted(self, code: Code, value: Value, count: int) -> Value:
        return self.emit(code, (value,), count)[0] if count else value

    def _masked(self, value: Value, mask: Value) -> Value:
        if self.numbers[mask] in (0, _ONES):
            return value if self.numbers[mask] else self.zero
        return self.emit(Code.AND, (value, mask))[0]


def in_single_words(
    operations: Sequence[Operation], stores: Mapping[str, Sequence[Value]]
) -> tuple[list[Operation], dict[str, list[Value]]]:
    """The same computation with no value above 64 bits, and the values that it now stores."""
    splitter = _Splitter()
    for operation in operations:
        splitter.rewrite(operation)
    renamed = {name: [splitter.same.get(w, w) for w in words] for name, words in stores.items()}
    needed, live = {word for words in renamed.values() for word in words}, []
    for operation in reversed(splitter.output):
        if needed.intersection(operation.results):
            needed.update(operation.operands)
            live.append(operation)
    return live[::-1], renamed
