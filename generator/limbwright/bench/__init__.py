"""Times generated code and its installed peers, interleaved in one pinned process."""
