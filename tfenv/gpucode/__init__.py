"""Which GPUs a binary has code for. Standard library only, Python 3.7 and up."""
