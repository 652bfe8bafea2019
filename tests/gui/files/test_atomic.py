import os
import signal
import stat

import pytest

from engine.data.generators import Recipe
from engine.errors import Cancelled, InputError
from gui.board import presets
from gui.board.formats.atomic import replacing
from gui.board.formats.board_format import write_board

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes or limits")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "a.fitboard").write_text("old")
    return tmp_path / "a.fitboard"


def assert_untouched(old):
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_work_that_stops_part_way_leaves_the_old_file(old):
    with pytest.raises(Cancelled), replacing(old) as draft:
        draft.write_text("half")
        raise Cancelled
    assert_untouched(old)


def test_the_draft_of_a_killed_save_is_cleared_by_a_later_one(old):
    names = (".fitboard-0123456789ab.png", ".fitboard-ba9876543210.png", ".fitboard-notes.txt")
    abandoned, in_use, foreign = map(old.with_name, names)
    for path in (abandoned, in_use, foreign):
        path.touch()
    for path in (abandoned, foreign):
        os.utime(path, (1e9, 1e9))
    with replacing(old) as draft:
        draft.write_text("new")
    assert set(old.parent.iterdir()) == {old, in_use, foreign}


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o600)
    link = old.with_name("link")
    link.symlink_to(old)
    with replacing(link) as draft:
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
        draft.write_text("new")
    assert link.is_symlink()
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o600)


@posix
def test_a_full_disk_keeps_the_old_file(old):
    import resource

    board = presets.from_recipe(Recipe("line", 5000))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(InputError, match="unchanged"):
            write_board(old, board, None)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert_untouched(old)


@posix
def test_a_read_only_folder_keeps_the_old_file(old):
    user = os.geteuid()
    old.parent.chmod(0o555)
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        with pytest.raises(InputError, match="permission denied"), replacing(old):
            pass
    finally:
        os.seteuid(user)
        old.parent.chmod(0o700)
    assert_untouched(old)


@pytest.mark.parametrize("name", [".", "nowhere/a.png"])
def test_a_path_that_cannot_be_a_file_is_refused(old, name):
    with pytest.raises(InputError, match="Cannot write"), replacing(old.parent / name):
        pass
    assert_untouched(old)
