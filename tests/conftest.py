import os
import sys
from importlib.metadata import distribution

from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # There the offscreen platform finds no font by itself. This is DejaVu Sans, as on Linux.
    fonts = distribution("ziafont").locate_file("ziafont/fonts")
    os.environ.setdefault("QT_QPA_FONTDIR", str(fonts))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
