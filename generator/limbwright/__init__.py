"""Limbwright generates finite-field arithmetic and proves it."""
