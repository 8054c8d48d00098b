"""Run a scheme: on exponents, or as a tape that a backend replays."""
