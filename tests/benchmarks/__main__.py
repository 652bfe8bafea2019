"""`./run bench [NAME [OPTIONS]]`: each benchmark runs in a process of its own."""

import subprocess
import sys

BENCHMARKS = {
    "engine": "engine_speed",
    "formula": "formula_speed",
    "diagnostics": "diagnostics_speed",
    "resampling": "resampling_speed",
    "cross-validation": "cross_validation_speed",
    "path": "path_speed",
    "reading": "reading_speed",
    "window": "window_speed",
    "topics": "topic_speed",
    "results": "results_speed",
    "neighbours": "neighbours_speed",
    "app": "app_speed",
}
ENDURANCE = {
    "corners": "corners_speed",
    "results-fuzz": "results_fuzz",
    "kills": "kills",
    "board-fuzz": "board_fuzz",
    "random-user": "random_user",
}


def main():
    known = BENCHMARKS | ENDURANCE
    names, options = sys.argv[1:2] or BENCHMARKS, sys.argv[2:]
    for name in names:
        if name not in known:
            sys.exit(f"There is no benchmark called {name}. Choose from {', '.join(known)}.")
        print(f"\n# {name}\n", flush=True)
        command = [sys.executable, "-m", f"tests.benchmarks.{known[name]}", *options]
        if code := subprocess.run(command, check=False).returncode:
            sys.exit(code)


main()
