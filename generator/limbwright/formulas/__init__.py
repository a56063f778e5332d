"""Field-level formulas, and the circuit that lowers them to a kernel."""
