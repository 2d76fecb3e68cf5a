"""What is known about GPUs, TensorFlow releases and CUDA libraries. The facts are in data/."""
