"""Builds, runs and times generated code, on this processor or under an emulator."""
