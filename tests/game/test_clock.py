import pytest

from cinco.game.clock import Clock


class Time:
    seconds = 1000.0

    def __call__(self):
        return self.seconds


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def clock(time):
    clock = Clock(time)
    clock.run()
    return clock


def test_c21_a_turn_has_ten_minutes(clock, time):
    time.seconds += 599
    assert (clock.left, clock.expired) == (1, False)
    time.seconds += 1
    assert clock.expired and not clock.may_extend()
    clock.new_turn()
    assert clock.left == 600


def test_c21_five_more_come_once_from_minute_eight_before_acting(clock, time):
    time.seconds += 479
    assert not clock.may_extend()
    time.seconds += 1
    assert not clock.may_extend(acted=True)
    clock.extend()
    assert clock.left == 420
    with pytest.raises(ValueError, match="once a turn"):
        clock.extend()
    clock.new_turn()
    time.seconds += 480
    assert clock.may_extend()


def test_c21_it_stands_still_while_nobody_watches(clock, time):
    clock.run("second tab")
    clock.run(lease=0)
    time.seconds += 10
    clock.run("second tab", lease=0)
    time.seconds += 5000
    assert (clock.left, clock.running) == (590, False)


def test_c21_a_page_that_falls_silent_costs_only_its_lease(clock, time):
    clock.run(lease=8)
    time.seconds += 5000
    clock.run(lease=8)
    time.seconds += 2
    assert clock.left == 590


def test_c21_it_stands_still_while_the_server_is_down(clock, time):
    time.seconds += 500
    clock.extend()
    saved = clock.state()
    time.seconds += 5000
    resumed = Clock(time, saved)
    assert (resumed.left, resumed.may_extend()) == (400, False)
