"""Audits a file that stands in for fiat-crypto's."""
