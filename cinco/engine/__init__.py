"""The compiled rules of Cinco and what a seat sees. Arrays and ints only."""
