"""For harness.rfc7748: an entry in a folder that others share."""

from pathlib import Path

from harness import generated
from limbwright.bench.implementation import Implementation
from limbwright.bench.kinds import X_ONLY_CURVE


def generated_curve(directory: Path, name: str, target: str) -> Implementation:
    return X_ONLY_CURVE.generated(name, target, generated.sources(directory, name, target))
