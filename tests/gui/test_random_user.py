from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.gui.random_user import RandomUser


def test_a_random_user_breaks_nothing(qapp):
    RandomUser.done.clear()
    short = settings(
        max_examples=12,
        stateful_step_count=60,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(RandomUser, settings=short)
    assert RandomUser.done["actions"] > 300
    assert RandomUser.done["closes"] > 0
