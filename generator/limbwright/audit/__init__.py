"""Lifts the files on disk to dataflow graphs, and compares them with the proved kernels.

Nothing here imports the code that builds or prints a kernel.
"""
