"""Proves kernels against their contracts. It imports the IR, and nothing that builds it."""
