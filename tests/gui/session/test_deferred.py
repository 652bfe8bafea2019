import threading

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from engine.errors import InputError
from gui.session.deferred import Deferred
from gui.session.worker import Job


@pytest.fixture
def deferred(user):
    return Deferred(user.session, user.view())


class Endless:
    def __init__(self):
        self.started, self.stopped = threading.Event(), threading.Event()

    def __call__(self, monitor):
        self.started.set()
        try:
            while True:
                monitor(0.0)
        finally:
            self.stopped.set()


def test_work_is_done_once_and_on_another_thread(user, deferred):
    arrivals = []
    deferred.arrived.connect(lambda: arrivals.append(deferred.result))
    deferred.request(1, lambda _: threading.current_thread())
    assert deferred.busy
    user.wait_until(lambda: not deferred.busy)
    deferred.request(1, lambda _: None)
    assert not deferred.busy
    assert len(arrivals) == 1
    assert arrivals[0] not in (None, threading.current_thread())


@pytest.mark.parametrize("at_once", [False, True])
def test_the_newest_request_wins(user, deferred, at_once):
    endless = Endless()
    deferred.request(1, endless)
    assert endless.started.wait(5)
    deferred.request(2, lambda _: "older")
    deferred.request(3, lambda _: "newest", at_once)
    user.session.settle()
    assert endless.stopped.wait(5)
    assert deferred.result == "newest"


def test_bad_input_becomes_a_sentence_and_a_fault_is_raised(deferred, qtbot):
    def refuse(_):
        raise InputError("Too few.", "Add more.")

    deferred.request(1, refuse)
    deferred.wait()
    assert (deferred.result, deferred.problem) == (None, "Too few. Add more.")
    deferred.request(2, lambda _: 1 / 0)
    with qtbot.captureExceptions() as raised:
        deferred.wait()
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]


def test_deleting_the_owner_stops_the_work(user):
    owner, endless = QObject(user.window), Endless()
    before = len(user.session.findChildren(Deferred))
    Deferred(user.session, owner).request(1, endless)
    assert endless.started.wait(5)
    owner.deleteLater()
    for _ in range(2):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert endless.stopped.wait(5)
    assert len(user.session.findChildren(Deferred)) == before


def test_deleting_the_session_stops_the_work(user):
    session, endless = type(user.session)(), Endless()
    Deferred(session, user.view()).request(1, endless)
    assert endless.started.wait(5)
    session.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert endless.stopped.wait(5)


def test_a_cancelled_job_keeps_nothing_of_its_work_alive():
    job = Job(lambda monitor: monitor(0.0))
    job.cancel()
    job.run()
    assert job.outcome is None
