"""The tuned parameters, with all that it takes to repeat or rebuild the run."""

import json
import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from woakelm import __version__
from woakelm.errors import WoaKelmError
from woakelm.workflows.result import TuneResult
from woakelm.workflows.settings import TuneSettings

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn")


def parameter_record(result: TuneResult) -> dict[str, Any]:
    preparation, scaling = result.predictor.preparation, result.predictor.kelm.design.scaling
    ranges = zip(preparation.columns, scaling.low.tolist(), scaling.span.tolist(), strict=True)
    log_c, log_sigma = result.trace.bounds[:2].tolist()
    return {
        **result.summary(),
        "scaling": {column: {"low": low, "span": span} for column, low, span in ranges},
        "bounds": {"log_c": log_c, "log_sigma": log_sigma},
        "seed": result.settings.search.seed,
        "settings": asdict(result.settings),
        "data": asdict(result.source),
        "versions": {
            "woakelm": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in LIBRARIES},
        },
    }


def json_bytes(record: dict[str, Any]) -> bytes:
    return json.dumps(record, indent=2, ensure_ascii=False, allow_nan=False).encode()


def read_json(path: Path) -> dict[str, Any]:
    """What an earlier run wrote; nothing if it is absent or damaged."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def settings_in(record: dict[str, Any]) -> TuneSettings | None:
    """Those of a parameter record, with defaults for any that its release did not have."""
    try:
        return msgspec.convert(record.get("settings"), TuneSettings)
    except (msgspec.ValidationError, WoaKelmError):
        return None
