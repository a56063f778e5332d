"""What an entry's Go package holds: its files, the builds that take each, and the names in them.

The printer and the audit both start from this, so it is trusted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from limbwright.ir.data import (
    U8,
    Array,
    Constant,
    Role,
    Struct,
    Type,
    Variable,
    extent,
    fixed,
    word_of,
)
from limbwright.ir.kernel import Kernel
from limbwright.ir.module import Module
from limbwright.ir.procedure import Procedure, pointee
from limbwright.passes.dispatch import Dispatch
from limbwright.passes.options import Options
from limbwright.passes.shipped import shipped_module
from limbwright.targets import Target
from limbwright.units.unit import Unit

GOARCH = {"x86_64": "amd64", "aarch64": "arm64"}
# On these, bits.Mul64 is the processor's own product.
_WIDE = "amd64 || arm64 || loong64 || mips64 || mips64le || ppc64 || ppc64le || riscv64 || s390x"
_WITH_ASSEMBLY = "gc && !purego"

_KEYWORDS = """
break case chan const continue default defer else fallthrough for func go goto if import interface
map package range return select struct switch type var
"""
KEYWORDS = frozenset(_KEYWORDS.split())
_WORDS = {
    "be": "BigEndian",
    "cswap": "Swap",
    "fe": "Element",
    "inv": "Invert",
    "mul": "Multiply",
    "neg": "Negate",
    "scalarmult": "ScalarMult",
    "sec1": "SEC1",
    "sqr": "Square",
    "sub": "Subtract",
    "u64": "Uint64",
    "vartime": "VarTime",
}
QUESTION = "usableVariants"  # the function that says which variants can run
STRICT = "_strict"  # such a function answers whether its input is valid


def capitalised(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def public_name(name: str) -> str:
    return "".join(_WORDS.get(word, word.capitalize()) for word in name.split("_"))


def macro_name(name: str) -> str:
    return capitalised(name.replace("BYTES", "SIZE"))


def member_name(name: str) -> str:
    """Of a struct. It is not exported, and is no keyword."""
    return f"{name.lower()}_" if name in KEYWORDS or not name[0].islower() else name


def is_returned(parameter: Variable) -> bool:
    """Bytes that a function writes are a result in Go, and no parameter."""
    kind = parameter.type
    return parameter.role is Role.OUT and isinstance(kind, Array) and word_of(kind) == U8


def receiver(root: Procedure) -> Variable | None:
    """The first parameter that Go keeps, if it is a struct."""
    first = next((each for each in root.parameters if not is_returned(each)), None)
    return first if first is not None and isinstance(first.type, Struct) else None


def function_name(root: Procedure) -> str:
    """Of a method, `from_x` is SetX and `to_x` is X. Only what refuses bad bytes is SetBytes."""
    name = root.name
    if receiver(root) is not None:
        if name.startswith("from_bytes") and not name.endswith(STRICT):
            name = name.replace("bytes", "any_bytes", 1)
        name = name.removesuffix(STRICT).removeprefix("to_")
        if name.startswith("from_"):
            name = name.replace("from", "set", 1)
    return public_name(name)


def qualified_name(root: Procedure) -> str:
    """As `go doc` takes it."""
    if (owner := receiver(root)) is None or not isinstance(owner.type, Struct):
        return function_name(root)
    return f"{public_name(owner.type.name)}.{function_name(root)}"


def _layout(kind: Type) -> object:
    if isinstance(kind, Struct):
        return kind.name, [(name, _layout(member)) for name, member in kind.members]
    return (_layout(pointee(kind)), fixed(extent(kind))) if isinstance(kind, Array) else kind


@dataclass(frozen=True, eq=False)
class Part:
    """A module in a file of its own: a unit's, or the dispatcher of some builds."""

    module: Module
    file: str
    constraint: str  # empty if every build takes it
    prefix: str  # of its names
    public_types: frozenset[Struct]
    unit: Unit | None = None
    variants: Sequence["Part"] = field(default=())  # those that a dispatcher calls

    @property
    def assembly_file(self) -> str | None:
        if self.unit is None or not self.unit.target.assembly:
            return None
        return f"{self.unit.identifier}_{self.unit.target.by_architecture(**GOARCH)}.s"

    def symbol(self, callee: Procedure | Kernel) -> str:
        if isinstance(callee, Kernel):
            return f"{self.prefix}Kernel{capitalised(callee.name)}"
        owner, own = self.home_of(callee)
        return QUESTION if own.external else owner.prefix + capitalised(own.name)

    def home_of(self, callee: Procedure) -> tuple["Part", Procedure]:
        """The part that defines it, and what it is there."""
        for variant in self.variants if callee.external else ():
            assert variant.unit
            for each in variant.module.roots:
                if callee.name == f"{variant.unit.identifier}_{each.name}":
                    return variant, each
        if callee.external and callee.parameters:
            raise ValueError(f"no variant defines {callee.name}")
        return self, callee

    def target_of(self, kernel: Kernel) -> Target:
        assert self.unit
        return next(each.design.target for each in self.unit.routines if each.kernel is kernel)

    def is_public(self, struct: Struct) -> bool:
        """A variant shares a public type that has its own layout, and so needs no cast."""
        return struct.exported and _layout(struct) in map(_layout, self.public_types)

    def type_name(self, struct: Struct) -> str:
        if self.is_public(struct):
            return public_name(struct.name)
        return f"{self.prefix}{capitalised(struct.name)}Type"

    def constant_name(self, constant: Constant) -> str:
        namesakes = [each for each in self.module.constants if each.name == constant.name]
        earlier = next(number for number, each in enumerate(namesakes) if each is constant)
        return f"{self.prefix}{capitalised(constant.name)}Data{earlier or ''}"


@dataclass(frozen=True)
class Package:
    name: str
    public: Module
    variants: Sequence[Part]  # one, unless it dispatches
    dispatchers: Sequence[Part]

    @property
    def front(self) -> Part:
        """The part whose functions the public ones call. All dispatchers name theirs alike."""
        return (self.dispatchers or self.variants)[0]

    @property
    def constraint(self) -> str:
        return "" if self.dispatchers else self.variants[0].constraint

    @property
    def api_file(self) -> str:
        return f"{self.name}_api.go"

    @property
    def support_file(self) -> str:
        return f"{self.name}_support.go"

    @property
    def files(self) -> dict[str, str]:
        """The constraint of each file. The support file is left out where nothing needs it."""
        files = dict.fromkeys((self.api_file, self.support_file), self.constraint)
        files |= dict.fromkeys(self.processor_files, f"amd64 && {_WITH_ASSEMBLY}")
        for part in (*self.variants, *self.dispatchers):
            files |= dict.fromkeys(filter(None, (part.file, part.assembly_file)), part.constraint)
        return files

    @property
    def processor_files(self) -> tuple[str, ...]:
        """Those that ask an x86-64 processor what it can run."""
        asks = any(each.unit and each.unit.target.features for each in self.variants)
        return tuple(f"{self.name}_cpu_amd64.{ending}" for ending in ("go", "s") if asks)


def _constraint_of(target: Target) -> str:
    return f"{target.by_architecture(**GOARCH)} && {_WITH_ASSEMBLY}" if target.assembly else ""


def package_of(
    identifier: str, units: Sequence[Unit], options: Sequence[Options], dispatch: Dispatch | None
) -> Package:
    """`options` are those of each unit."""
    modules = list(map(shipped_module, units, options))
    public = dispatch.module if dispatch else modules[0]
    types = frozenset(each for each in public.structs if each.exported)
    # A few long primes have no c32, and math/bits has 64-bit words on every architecture.
    has_narrow = any(each.target.word == 32 for each in units)
    variants = []
    for unit, module in zip(units, modules, strict=True):
        target = unit.target
        constraint, prefix = _constraint_of(target), target.name.removesuffix("_asm")
        if dispatch and has_narrow and not target.assembly:
            constraint = _WIDE if target.word == 64 else f"!({_WIDE})"
        file = f"{unit.identifier}_code.go"
        variants.append(Part(module, file, constraint, prefix, types, unit))
    dispatchers = []
    for build, constraint, usable in _builds(variants) if dispatch else ():
        assert dispatch
        module = dispatch.among([each.unit.target.name for each in usable if each.unit]).module
        file = f"{identifier}_on_{build}.go"
        dispatchers.append(Part(module, file, constraint, "auto", types, None, usable))
    return Package(identifier, public, variants, dispatchers)


def _builds(variants: Sequence[Part]) -> Iterator[tuple[str, str, list[Part]]]:
    """Every build meets exactly one of these constraints, and has the variants beside it."""

    def having(*constraints: str) -> list[Part]:
        return [each for each in variants if each.constraint in ("", *constraints)]

    for goarch in GOARCH.values():
        constraint = f"{goarch} && {_WITH_ASSEMBLY}"
        yield goarch, constraint, having(constraint, _WIDE)
    with_assembly = f"({' || '.join(GOARCH.values())}) && {_WITH_ASSEMBLY}"
    yield "64bit", f"({_WIDE}) && !({with_assembly})", having(_WIDE)
    yield "32bit", f"!({_WIDE})", having(f"!({_WIDE})")
