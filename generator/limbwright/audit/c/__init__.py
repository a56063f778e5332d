"""Audits a unit's C: kernels against the proved IR, and glue against the kernels' contracts."""

from limbwright.audit.c.verdicts import audit_c

__all__ = ["audit_c"]
