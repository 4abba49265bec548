"""The `tieout` command, with its stages timed."""

from benchmarks.latency.timed import install
from tieout.cli import main

if __name__ == "__main__":
    install()
    main()
