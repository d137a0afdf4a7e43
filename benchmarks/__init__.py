"""Speed, measured. `make bench` runs every module here that has SPEEDS, TARGETS or CHECKS."""
