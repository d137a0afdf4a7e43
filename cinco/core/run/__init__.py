"""Running a job over many deals: on threads or a Dask cluster, with progress and checkpoints.

Read `loop` first: it says what a job is, and its `run` is the way in. `pools` cuts the deals into
chunks and plays them on threads, `cluster` plays them on Dask workers instead, and `checkpoints`
keeps the totals on disk so that a run can be resumed.
"""
