"""Writes limb arithmetic into the IR. Nothing here is trusted: the prover checks the result."""
