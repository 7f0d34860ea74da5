import itertools
import subprocess
import sys
import threading

import numpy  # noqa: F401
import pytest
import threadpoolctl

from sse_py.core import threads
from sse_py.core.cancelling import checkpoint


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setattr(threads, "worker_count", lambda: 2)


def test_results_keep_their_order_though_a_later_one_ends_first():
    second_is_done = threading.Event()

    def work(number):
        second_is_done.set() if number else second_is_done.wait()
        return number

    assert list(threads.side_by_side(work, range(40))) == list(range(40))


def test_stopping_early_calls_off_the_work_in_hand():
    def work(number):
        while number:
            checkpoint()
        return number

    results = threads.side_by_side(work, itertools.count())
    assert next(results) == 0
    results.close()


def test_the_callers_blas_threads_come_back_when_the_last_user_leaves():
    # The limit is the whole process's, and another test's server may still be scoring in this one.
    subprocess.run([sys.executable, __file__], check=True)


def enter_twice_and_leave():
    def counts():
        return {
            pool["num_threads"] for pool in threads._controller().select(user_api="blas").info()
        }

    with threadpoolctl.threadpool_limits(2, "blas"):
        first, second = threads.one_blas_thread(), threads.one_blas_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert counts() == {1}
        second.__exit__(None, None, None)
        assert counts() == {2}


if __name__ == "__main__":
    enter_twice_and_leave()
