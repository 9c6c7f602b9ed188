"""`add`: scan the folders, read each new or changed file once, and write what was found."""
