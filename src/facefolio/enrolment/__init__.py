"""From files to stored faces, and taking them out again.

`adding` runs four steps: `survey` walks the folders, `reading` reads each new or changed file once,
`analysis` finds and describes its faces (on `workers` or a `cluster`), and `recording` stores them.
"""
