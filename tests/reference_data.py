"""Published reference data, which lies beside the project and not in it."""

import os
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def reference_folder(name):
    """Skips the test if the folder is missing, unless reference data is required."""
    if not (DATA / name).is_dir():
        required = os.environ.get("FITBOARD_REQUIRE_REFERENCE_DATA")
        (pytest.fail if required else pytest.skip)(f"shared/data/{name} is missing")
    return DATA / name
