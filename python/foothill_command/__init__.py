"""The `foothill` command.

It lies outside the package `foothill`, whose import loads NumPy. That starts threads and may bind
the process to one core, which the program of `foothill run` would inherit.
"""
