"""Builds dist/Fitboard: a folder that runs with no Python. Run it with `./run package`."""

import argparse
import ast
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from downloads import make_download
from licences import write_licences
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ROOT = Path(__file__).resolve().parent.parent
WORK, FOLDER = ROOT / "build" / "package", ROOT / "dist" / "Fitboard"
BUILT = WORK / "built"


def draw_icons() -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "fitboard.svg")).render(painter)
    image.save(str(WORK / "fitboard.png"))
    with Image.open(WORK / "fitboard.png") as picture:
        for suffix in ("ico", "icns"):
            picture.save(WORK / f"fitboard.{suffix}")


def add_licences(folder: Path) -> None:
    (collected,) = ast.literal_eval((WORK / "fitboard" / "COLLECT-00.toc").read_text("utf-8"))
    write_licences(folder / "licences", [Path(source) for _, source, _ in collected])


def assemble_folder() -> None:
    if sys.platform == "linux":
        # These only repeat libraries that are found by their own paths.
        for link in filter(Path.is_symlink, (BUILT / "fitboard" / "_internal").iterdir()):
            link.unlink()
    # Links become copies, as a USB stick's file system has none.
    shutil.copytree(BUILT / "fitboard", FOLDER, symlinks=False)
    shutil.copy(WORK / "fitboard.png", FOLDER)
    add_licences(FOLDER)


def assemble_app() -> None:
    app = FOLDER / "Fitboard.app"
    shutil.copytree(BUILT / app.name, app, symlinks=True)
    add_licences(app / "Contents" / "Resources")
    # The licences break PyInstaller's seal, and macOS calls an app with a broken seal damaged.
    subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run package", description=__doc__)
    parser.add_argument("--download", action="store_true", help="also make the file to hand out")
    arguments = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    draw_icons()
    places = f"--workpath={WORK}", f"--distpath={BUILT}"
    spec = ROOT / "tools" / "fitboard.spec"
    PyInstaller.__main__.run([str(spec), "--noconfirm", "--log-level=WARN", *places])
    shutil.rmtree(FOLDER, ignore_errors=True)
    assemble_app() if sys.platform == "darwin" else assemble_folder()
    size = sum(path.lstat().st_size for path in FOLDER.rglob("*"))
    print(f"Built {FOLDER} ({size / 2**20:.0f} MiB)")
    if arguments.download:
        download = make_download(FOLDER, WORK)
        print(f"Built {download} ({download.stat().st_size / 2**20:.0f} MiB)")


if __name__ == "__main__":
    main()
