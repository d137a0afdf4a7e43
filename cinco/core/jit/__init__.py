"""How Python functions become machine code, by way of numba.

A *kernel* is a compiled function that Python calls. It cannot allocate, and checks no bounds. With
NUMBA_DISABLE_JIT=1 every kernel runs as plain Python, and gives the same results.

Read `compiling` first: it has the decorators and the cache on disk. `first_call` decides what
runs while a kernel is not yet compiled, `workshop` has the processes that compile it meanwhile, and
`notices` tells whoever waits. `storage` gives kernels memory to work in, and `vectors` the
arithmetic of integer networks. `numba_internals` holds every use of numba's private parts, and
matters only when numba is upgraded.
"""
