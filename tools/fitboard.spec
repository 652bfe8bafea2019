# What PyInstaller bundles. tools/package.py draws the icons, then runs this.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

ROOT = Path(SPECPATH).parent
ICONS = Path(workpath).parent
WITH_DATA = ("ziamath", "ziafont", "latex2mathml")
UNUSED = ["tkinter", "setuptools", "pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtNetwork"]
BOARD_TYPE = "org.fitboard.board"

found = Analysis(
    [str(ROOT / "main.py")],
    datas=[
        (str(ROOT / "resources"), "resources"),
        *copy_metadata("fitboard"),
        *(file for name in WITH_DATA for file in collect_data_files(name)),
    ],
    excludes=UNUSED,
)
modules = PYZ(found.pure)


def program(name, **options):
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    # A Windows program either always opens a console or cannot print in one.
    icon = str(ICONS / "fitboard.ico")
    programs = [
        program("Fitboard", console=False, icon=icon),
        program("fitboard-console", console=True, icon=icon),
    ]
else:
    programs = [program("fitboard", console=sys.platform != "darwin")]
folder = COLLECT(*programs, found.binaries, found.datas, name="fitboard", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Fitboard.app",
        icon=str(ICONS / "fitboard.icns"),
        bundle_identifier="org.fitboard.Fitboard",
        version=version("fitboard"),
        info_plist={
            "LSMinimumSystemVersion": "13.0",
            "LSApplicationCategoryType": "public.app-category.education",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Fitboard board",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "fitboard.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [BOARD_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": BOARD_TYPE,
                    "UTTypeDescription": "Fitboard board",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["fitboard"]},
                }
            ],
        },
    )
