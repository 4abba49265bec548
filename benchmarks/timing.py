"""What some work costs in time and memory."""

import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Input = TypeVar("Input")
LONGER = 10


def cpu_seconds(work: Callable[[Input], object], content: Input) -> float:
    gc.collect()  # no run pays for another's litter
    started = time.process_time()
    work(content)
    return time.process_time() - started


def growth(work: Callable[[Input], object], short: Input, long: Input) -> float:
    """How many times as long the long input takes. Both get equal work, in turns, so a busy moment favours neither."""
    work(short)
    short_seconds = long_seconds = 0.0
    for _ in range(2):
        short_seconds += sum(cpu_seconds(work, short) for _ in range(LONGER)) / LONGER
        long_seconds += cpu_seconds(work, long)
    return long_seconds / short_seconds


def peak_megabytes(process: int) -> float:
    """It needs Linux."""
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
