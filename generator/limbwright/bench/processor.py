"""What this machine's processor is, and which targets it can run."""

import platform
from collections.abc import Mapping
from functools import cache
from typing import Any

import cpuinfo  # type: ignore[import-untyped]

from limbwright.targets import AUTO, TARGETS

_ALIASES = {"amd64": "x86_64", "arm64": "aarch64"}


def architecture() -> str:
    machine = platform.machine().lower()
    return _ALIASES.get(machine, machine)


def name() -> str:
    return str(_description().get("brand_raw") or architecture())


def features() -> frozenset[str]:
    """The x86 features, spelled as the targets spell them."""
    return frozenset(_description().get("flags", ()))


def architecture_of(target: str) -> str | None:
    """The architecture that a target needs, or None if it runs on any."""
    return None if target == AUTO else TARGETS[target].architecture


def obstacle(target: str) -> str | None:
    """Why this processor cannot run the target, or None if it can."""
    needed = architecture_of(target)
    if needed is None:
        return None
    if needed != architecture():
        return f"needs an {needed} processor"
    absent = [feature for feature in TARGETS[target].features if feature not in features()]
    return f"this processor lacks {', '.join(absent)}" if absent else None


def native_targets() -> list[str]:
    return [target for target in TARGETS if obstacle(target) is None]


@cache
def _description() -> Mapping[str, Any]:
    return dict(cpuinfo.get_cpu_info())
