"""The checks that run beside TensorFlow. Standard library only, Python 3.7 and up."""
