"""Makes a request to stop wait, since SIGTERM and SIGHUP would allow no cleaning up."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_REQUESTS_TO_STOP = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def signals_deferred() -> Iterator[None]:
    # A mask would not do: it binds one thread, and a progress bar or a pool has others.
    received: list[int] = []
    before = {}
    try:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            for number in _REQUESTS_TO_STOP:
                if signal.getsignal(number) is not None:  # None could not be put back
                    before[number] = signal.signal(number, lambda n, _: received.append(n))
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for pending in dict.fromkeys(received):
            signal.raise_signal(pending)
