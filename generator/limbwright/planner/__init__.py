"""Chooses a layout, a strategy and a ladder schedule: tries them, and ranks those that fit."""
