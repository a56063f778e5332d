"""Puts a kernel's live operations in an order that keeps few values alive."""

from collections.abc import Iterator

from limbwright.ir.kernel import Kernel
from limbwright.ir.operations import Operation, Value


def demand_order(kernel: Kernel) -> list[Operation]:
    """The kernel's own order, except that a deferred value waits until it is needed."""
    live = kernel.live_operations()
    waiting = {result: operation for operation in live for result in operation.results}
    ordered: list[Operation] = []

    def place(value: Value) -> None:
        stack: list[tuple[Operation, Iterator[Value]]] = []
        while True:
            if operation := waiting.get(value):
                for result in operation.results:
                    del waiting[result]
                stack.append((operation, iter(operation.operands)))
            while stack and (needed := next(stack[-1][1], None)) is None:
                ordered.append(stack.pop()[0])
            if not stack:
                return
            assert needed is not None
            value = needed

    for operation in live:
        if operation.results[0] not in kernel.deferred:
            place(operation.results[0])
    for words in kernel.stores.values():
        for word in words:
            place(word)
    return ordered
