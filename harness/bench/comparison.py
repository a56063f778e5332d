"""For harness.rfc7748."""

from limbwright.bench.comparison import TITLES

__all__ = ["TITLES"]
