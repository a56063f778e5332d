"""Searches for the fastest proved design on this processor, and records it in a spec."""
