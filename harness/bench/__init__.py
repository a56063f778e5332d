"""The project's own benchmarks, on top of `limbwright.bench`: the face-off, and aws-lc-sys."""
