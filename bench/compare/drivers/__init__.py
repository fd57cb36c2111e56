"""One program for each solver that is called from Python. Each runs in a process of its own."""
