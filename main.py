"""Fitboard's command line: open the window, print a fit, export a figure, or mark results."""

import sys
from collections.abc import Sequence

from engine.errors import InputError
from gui.command_line.arguments import export_options_of, parser_for, request_of
from gui.command_line.console import print_on_any_console

CONVERGED, NOT_CONVERGED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    print_on_any_console()
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in ("fit", "export", "results") else ""
    try:
        if command == "results":
            from gui.command_line import results

            return results.run(words)
        arguments = parser_for(command).parse_args(words)
        request = request_of(arguments)
        if command == "fit":
            from gui.command_line import fit

            return CONVERGED if fit.run(request, arguments) else NOT_CONVERGED
        if command == "export":
            from gui.files.export import command as exporting

            return exporting.run(request, arguments.output, export_options_of(arguments))
        from gui.window import start_up

        start_up.prepare()
        from gui.window import app

        return app.run(request)
    except InputError as error:
        print(f"fitboard: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
