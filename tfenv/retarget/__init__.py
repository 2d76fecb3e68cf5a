"""Compiling a wheel's PTX ahead of time. Standard library only, Python 3.7 and up."""
