"""Study 1: guided decoding."""
