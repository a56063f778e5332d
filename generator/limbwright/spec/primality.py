"""Refuses a composite number where a prime is needed."""

from functools import lru_cache

from limbwright.errors import InputError, Origin

_FACTOR_BOUND = 1 << 20


def require_prime(number: int, what: str, remedy: str, origin: Origin | None) -> None:
    if not _is_prime(number):
        factor = _small_factor(number)
        reason = f": it is divisible by {factor}" if factor else " (it has no small factor)"
        raise InputError(f"{what} is composite, not prime{reason}", remedy, origin)


@lru_cache(maxsize=1024)
def _is_prime(number: int) -> bool:
    # sympy takes half a second to import, and the catalogue never needs it.
    from sympy.ntheory.primetest import isprime

    return bool(isprime(number))


def _small_factor(number: int) -> int | None:
    if number % 2 == 0:
        return 2
    return next((odd for odd in range(3, _FACTOR_BOUND, 2) if number % odd == 0), None)
