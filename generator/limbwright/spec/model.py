"""What a spec describes, once it has been read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from limbwright.errors import Origin

# What `strategies:` may pin: the words that a choice takes, or the range of its number.
STRATEGY_CHOICES: Mapping[str, tuple[str, ...] | range] = {
    "reduction": ("fold", "montgomery", "montgomery-shifted"),
    "multiply": ("schoolbook", "karatsuba", "golden", "three-way"),
    "split": range(1, 64),
    "depth": range(1, 4),
    "fold": ("before", "after", "expand"),
    "carry": ("serial", "interleaved", "parallel"),
    "block": range(1, 17),
}
SCHEDULES = (
    "sequential",
    "2-way",
    "4-way",
    "4-way-split",
    "4-way-any",
    "4-way-thesis",
    "2x2",
    "4x2",
)


@dataclass(frozen=True)
class Layout:
    """Limb widths, lowest first. `5x51` is five widths of 51, whatever the prime leaves over."""

    text: str
    widths: tuple[int, ...]

    @cached_property
    def positions(self) -> tuple[int, ...]:
        """The bit at which each limb starts."""
        return (0, *accumulate(self.widths[:-1]))

    @cached_property
    def bits(self) -> int:
        return sum(self.widths)

    def __len__(self) -> int:
        return len(self.widths)


@dataclass(frozen=True)
class Pins:
    """The choices that a spec or a flag takes out of the planner's hands, for one target."""

    layout: Layout | None = None
    strategy: Mapping[str, str | int] = field(default_factory=dict)
    schedule: str | None = None
    origin: Origin | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Prime:
    name: str
    modulus: int
    expression: str  # the modulus in plain ASCII, spelled from its parse tree
    extension: int = 1
    pins: Mapping[str, Pins] = field(default_factory=dict)  # by target
    origin: Origin | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Scalars:
    """A scalar is `multiple * (2^top + x)` with `0 <= x < 2^free`."""

    multiple: int
    top: int
    free: int

    @property
    def smallest(self) -> int:
        return self.multiple << self.top

    @property
    def largest(self) -> int:
        return self.multiple * ((1 << self.top) + (1 << self.free) - 1)


@dataclass(frozen=True)
class Orders:
    """Group orders as far as the spec gives them."""

    order: int | None = None
    cofactor: int | None = None
    twist_order: int | None = None
    twist_cofactor: int | None = None


@dataclass(frozen=True)
class Curve:
    name: str
    model: str  # montgomery or kummer
    prime: Prime
    constants: Mapping[str, int]  # A, or a2 and b2; reduced mod p
    base: int
    scalars: Scalars
    orders: Orders = Orders()
    pins: Mapping[str, Pins] = field(default_factory=dict)  # by target; these override the prime's
    origin: Origin | None = field(default=None, compare=False)


Subject = Prime | Curve
