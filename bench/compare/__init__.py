"""Times Muslin and its peers on the same scenes. tools/scripts/benchmark installs them and runs this."""
