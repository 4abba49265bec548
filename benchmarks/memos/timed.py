"""Times `check` in whichever release is on the path: `python timed.py LIBRARY FILING`, with memos as JSON input."""

import json
import re
import sys
import time

from tieout import Library


def seconds(library: Library, text: str) -> float:
    started = time.process_time()
    library.check(text)
    return time.process_time() - started


def varied(memo: str, copies: range) -> str:
    """Each copy is under a heading and has last digits of its own, so that no sentence is answered from a cache."""
    digit = re.compile(r"\d(?=%| [mb]illion)")
    return "\n\n".join(
        f"# Draft {chr(ord('A') + copy)}\n\n{digit.sub(lambda last, by=copy: str((int(last[0]) + by) % 10), memo)}"
        for copy in copies
    )


if __name__ == "__main__":
    with Library(sys.argv[1]) as library:
        library.add(sys.argv[2])
    first, *later = json.load(sys.stdin)
    with Library(sys.argv[1]) as library:
        times = {"The first memo, with loading": seconds(library, first)}
        times["A later memo"] = sum(seconds(library, memo) for memo in later) / len(later)
        times["A memo with its digits changed"] = seconds(library, varied(first, range(11, 12)))
        times["Ten such, as one text"] = seconds(library, varied(first, range(12, 22)))
    print(json.dumps(times))
