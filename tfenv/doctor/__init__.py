"""Why TensorFlow is slow or not on the GPU: from a log, or from this machine."""
