# What cannot be measured from a wheel. Each table maps a release to the value that holds from that
# release until the next row's.
#
# Sources: tensorflow.org/install/source (tested builds); TensorFlow's configure.py and .bazelrc;
# the Spack, EasyBuild and conda-forge recipes for TensorFlow.

# The releases that scripts/refresh_catalog.py measures: the last patch of each minor.
releases: [
  1.13.2, 1.14.0, 1.15.5, 2.0.4, 2.1.4, 2.2.3, 2.3.4, 2.4.4, 2.5.3, 2.6.5, 2.7.4, 2.8.4, 2.9.3,
  2.10.1, 2.11.1, 2.12.1, 2.13.1, 2.14.1, 2.15.1, 2.16.2, 2.17.1, 2.18.1, 2.19.1, 2.20.0, 2.21.0,
  2.22.0]

distribution: {"0": tensorflow-gpu, "2.1": tensorflow}

# The cuDNN that it was compiled with. It accepts the same major, from that minor on.
cudnn:
  {"0": "7.4", "2.1": "7.6", "2.4": "8.0", "2.5": "8.1", "2.12": "8.6", "2.14": "8.7",
   "2.15": "8.9", "2.18": "9.3", "2.22": "9.10"}

# Limits that its metadata lacks, and without which it does not import or cannot load a model.
pins:
  "0": [protobuf<3.21, numpy<1.17, h5py<3, gast==0.2.2]
  "1.15": [protobuf<3.21, numpy<1.19, h5py<3]
  "2.4": [protobuf<3.21]
  "2.6": [protobuf<3.21, "keras>=2.6,<2.7", "tensorflow-estimator>=2.6,<2.7"]
  "2.7": [protobuf<3.21, numpy<1.24]
  "2.9": [numpy<2]
  "2.18": []

# Its XLA is reported to abort on Blackwell ("PTX version 8.5 does not support target").
xla_on_blackwell: {"0": false, "2.22": true}

# Source builds. This Bazel is used only where the sources have no .bazelversion.
bazel:
  {"0": 0.19.2, "1.14": 0.24.1, "1.15": 0.26.1, "2.1": 0.27.1, "2.2": 2.0.0, "2.3": 3.1.0,
   "2.5": 3.7.2, "2.8": 4.2.1, "2.9": 5.0.0, "2.10": 5.1.1, "2.11": 5.3.0, "2.14": 6.1.0,
   "2.16": 6.5.0, "2.20": 7.4.1, "2.21": 7.7.0}
# `dotted` takes only X.Y, and emits SASS and PTX for each; `named` takes sm_XY and compute_XY.
capability_syntax: {"0": dotted, "2.3": named}
highest_capability: {"0": 90, "2.19": 121}
# The newest toolkit that its sources are known to build with.
newest_cuda:
  {"0": "10.0", "1.14": "10.1", "2.4": "11.2", "2.5": "11.8", "2.14": "12.2", "2.15": "12.3",
   "2.18": "12.5", "2.19": "12.8", "2.21": "12.9"}
# With hermetic CUDA, Bazel downloads the toolkit and one of the cuDNNs that the release lists.
hermetic: {"0": false, "2.18": true}
hermetic_cudnn:
  "0": []
  "2.18": [9.3.0]
  "2.19": [9.3.0, 9.7.0]
  "2.20": [9.3.0, 9.8.0]
  "2.21": [9.3.0, 9.8.0, 9.10.2]
# Upstream's clang; none means GCC with nvcc. Upstream took up clang in 2.13, but 2.13 and 2.14
# still build with the GCC of NVIDIA's image, and that is the path that tfenv's tests run.
clang: {"0": "", "2.15": 17.0.2, "2.18": 18.1.8}
wheel_target: {"0": build_pip_package, "2.17": wheel}
bazel_flags:
  "0": [--config=opt, --config=cuda]
  "1.15": [--config=opt, --config=cuda, --config=v1]
  "2.0": [--config=opt, --config=cuda, --config=v2]
  "2.1": [--config=opt, --config=cuda]
  "2.17": [--config=opt, --config=cuda, --repo_env=WHEEL_NAME=tensorflow]
  "2.18": [--config=opt, --config=cuda, --config=cuda_wheel, --repo_env=WHEEL_NAME=tensorflow]
  "2.20":
    [--config=opt, --config=cuda, --config=cuda_wheel, --repo_env=WHEEL_NAME=tensorflow,
     --repo_env=USE_PYWRAP_RULES=1]
# What `configure` asks beyond the questions that every release has.
configure:
  "0":
    {TF_NEED_MPI: "0", TF_NEED_OPENCL_SYCL: "0", TF_NEED_TENSORRT: "0", TF_NCCL_VERSION: "",
     CUDA_TOOLKIT_PATH: /usr/local/cuda, CUDNN_INSTALL_PATH: /opt/cudnn}
  "1.14":
    {TF_NEED_MPI: "0", TF_NEED_OPENCL_SYCL: "0", TF_NEED_TENSORRT: "0",
     TF_CUDA_PATHS: &paths "/opt/cudnn,/usr/local/cuda,/usr"}
  "2.1": {TF_NEED_OPENCL_SYCL: "0", TF_NEED_TENSORRT: "0", TF_CUDA_PATHS: *paths}
  "2.4": {TF_NEED_TENSORRT: "0", TF_CUDA_PATHS: *paths}
  "2.18": {}
