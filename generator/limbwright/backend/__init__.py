"""Turns a kernel into C, intrinsics or assembly."""
