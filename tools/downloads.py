"""Wraps the packaged folder in one file that installs it, with its icon and its file type."""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
PROCESSORS = {"amd64": "intel", "x86_64": "intel", "arm64": "arm", "aarch64": "arm"}


def make_download(folder: Path, work: Path) -> Path:
    """The download goes beside the folder. `work` holds the icons."""
    system, suffix, make = {
        "win32": ("windows", "exe", _windows_installer),
        "darwin": ("macos", "dmg", _disk_image),
        "linux": ("linux", "deb", _debian_package),
    }[sys.platform]
    processor = PROCESSORS[platform.machine().lower()]
    download = folder.with_name(f"Fitboard-{system}-{processor}.{suffix}")
    make(folder, work, download)
    return download


def _windows_installer(folder: Path, work: Path, download: Path) -> None:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not makensis:
        sys.exit("The installer is made by NSIS. Install that, and try again.")
    values = {
        "FOLDER": folder,
        "ICON": work / "fitboard.ico",
        "DOWNLOAD": download,
        "VERSION": metadata("fitboard")["Version"],
    }
    defined = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", *defined, TOOLS / "installer.nsi"], check=True)


def _disk_image(folder: Path, work: Path, download: Path) -> None:
    (folder / "Applications").symlink_to("/Applications")  # to drag the app to
    options = ["-volname", "Fitboard", "-fs", "HFS+", "-format", "UDZO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", folder, download], check=True)


def _debian_package(folder: Path, work: Path, download: Path) -> None:
    tree, about = work / "debian", metadata("fitboard")
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(folder, tree / "opt" / "fitboard")
    for file, place in {
        TOOLS / "fitboard.desktop": "usr/share/applications",
        TOOLS / "fitboard.xml": "usr/share/mime/packages",
        work / "fitboard.png": "usr/share/icons/hicolor/512x512/apps",
    }.items():
        (tree / place).mkdir(parents=True)
        shutil.copy(file, tree / place)
    for place in ("usr/bin", "DEBIAN"):
        (tree / place).mkdir()
    (tree / "usr" / "bin" / "fitboard").symlink_to("/opt/fitboard/fitboard")
    fields = {
        "Package": "fitboard",
        "Version": about["Version"],
        "Architecture": subprocess.check_output(
            ["dpkg", "--print-architecture"], text=True
        ).strip(),
        "Maintainer": "Fitboard",
        "Section": "education",
        "Depends": f"libc6 (>= {platform.libc_ver()[1]}), libegl1, libgl1, fonts-dejavu-core",
        "Description": about["Summary"],
    }
    control = "".join(f"{name}: {value}\n" for name, value in fields.items())
    (tree / "DEBIAN" / "control").write_text(control, "utf-8")
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zgzip", "-b", tree, download], check=True)
