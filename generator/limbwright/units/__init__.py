"""A unit is all that is generated for one name and target: kernels, constants and power chains."""
