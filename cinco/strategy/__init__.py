"""What runs while somebody plays. docs/architecture.md follows a hint through these modules.

Every mode goes through the same kernels. In the traditional one their `extras` and `glimpse` are
None, and numba compiles them without the branches for Estándar and Desafíos.
"""
