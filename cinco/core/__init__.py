"""What any game needs, with no knowledge of a game's rules.

For simulations, read `bits` (operations on masks) and `streams` (random numbers), then the folders
`jit` (how kernels are compiled) and `run` (how deals are shared among threads or machines), which
adds up the `totals` of a job. `statistics` puts intervals on the results.

For input from outside, read `errors`, `checks` (arguments), `documents` (text and JSON) and
`schemas` (their shape). For files, read `folders`, `files` (safe writing) and `tables` (arrays
with their provenance). `texts` and `templates` serve the pages, `workers` runs functions in other
processes, and `extras` names the optional packages.
"""
