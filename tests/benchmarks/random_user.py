"""The long run of the random user: `./run bench random-user [ACTIONS [FIRST_SEED]]`."""

import itertools
import sys
import time
import traceback

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from gui.window.app import application
from tests.gui.random_user import RandomUser

ROUND = settings(
    max_examples=10,
    stateful_step_count=200,
    phases=[Phase.generate],
    deadline=None,
    verbosity=Verbosity.quiet,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def main(actions=100_000, first_seed=0):
    application()
    start, done = time.monotonic(), RandomUser.done
    for number in itertools.count(first_seed):
        try:
            run_state_machine_as_test(seed(number)(lambda: RandomUser()), settings=ROUND)
        except Exception:
            traceback.print_exc(limit=-6)
            done["failures"] += 1
        print(f"seed {number}: {dict(done)} in {time.monotonic() - start:.0f} s", flush=True)
        if done["actions"] >= actions:
            sys.exit(done["failures"] > 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
