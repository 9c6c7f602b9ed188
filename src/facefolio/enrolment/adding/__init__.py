"""`add`, whose steps `run` joins.

`survey` walks the folders, `reading` reads each new or changed file once, and `batching` hands the results to
`recording`. That stores them, and leaves moved and changed files to `copies`, `vanished` and `replacing`.
"""
