"""Asks the questions on standard input, of any release. Few load a company, so the median is a warm one."""

import json
import resource
import sys
import time
from statistics import median

from tieout import Library

if __name__ == "__main__":
    questions, times = json.load(sys.stdin), []
    with Library() as library:
        for question in questions:
            started = time.process_time()
            library.ask(question)
            times.append(1000 * (time.process_time() - started))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps({"Median CPU ms": median(times), "Peak MB": peak}))
