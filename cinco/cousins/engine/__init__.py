"""The compiled rules of The Cousins' War. Records and ints only."""
