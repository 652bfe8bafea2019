"""The program's name with its version."""


def name_and_version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return f"Fitboard {version('fitboard')}"
    except PackageNotFoundError:
        return "Fitboard, run from its source"
