"""One page that shows a directory's proofs beside its sources. No proof depends on it."""
