"""For harness.rfc7748."""

from limbwright.bench.groups import curve_groups

__all__ = ["curve_groups"]
