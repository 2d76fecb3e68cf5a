# What other packages' metadata does not say.

# For each minor of a companion, the TensorFlow that it goes with. `same_minor_from` is for those
# that are numbered as TensorFlow is. `ends` marks one that cannot work with any later release.
companions:
  tensorflow-addons:  # source: version.py and ensure_tf_install.py in each wheel; its README
    ends: true  # it imports parts of Keras 2 that Keras 3 lacks
    minors: {
      "0.6": "==2.0.*", "0.7": "==2.1.*", "0.8": "==2.1.*", "0.9": ">=2.1,<2.3", "0.10": "==2.2.*",
      "0.11": ">=2.2,<2.4", "0.12": ">=2.3,<2.5", "0.13": ">=2.3,<2.6", "0.14": ">=2.4,<2.7",
      "0.15": ">=2.5,<2.8", "0.16": ">=2.6,<2.9", "0.17": ">=2.7,<2.10", "0.18": ">=2.8,<2.11",
      "0.19": ">=2.9,<2.12", "0.20": ">=2.10,<2.13", "0.21": ">=2.11,<2.14", "0.22": ">=2.12,<2.15",
      "0.23": ">=2.13,<2.16"}
  tensorflow-io:  # source: the `tensorflow` requirement or extra in each wheel's metadata
    minors: {
      "0.8": "==1.15.*", "0.9": "==2.0.*", "0.10": "==2.0.*", "0.11": "==2.1.*", "0.12": "==2.1.*",
      "0.13": "==2.2.*", "0.14": "==2.2.*", "0.15": "==2.3.*", "0.16": "==2.3.*", "0.17": "==2.4.*",
      "0.18": "==2.5.*", "0.19": "==2.5.*", "0.20": "==2.6.*", "0.21": "==2.6.*", "0.22": "==2.7.*",
      "0.23": "==2.7.*", "0.24": "==2.8.*", "0.25": "==2.8.*", "0.26": "==2.9.*",
      "0.27": "==2.10.*", "0.28": "==2.11.*", "0.29": "==2.11.*", "0.30": "==2.11.*",
      "0.31": "==2.11.*", "0.32": "==2.12.*", "0.33": "==2.13.*", "0.34": "==2.13.*",
      "0.35": "==2.14.*", "0.36": "==2.15.*", "0.37": "==2.16.*"}
  tensorflow-probability:  # source: `required_tensorflow_version` in each wheel
    minors: {
      "0.6": "==1.13.*", "0.7": "==1.14.*", "0.8": ">=1.15,<2.1", "0.9": "==2.1.*",
      "0.10": "==2.2.*", "0.11": "==2.3.*", "0.12": "==2.4.*", "0.13": "==2.5.*", "0.14": "==2.6.*",
      "0.15": "==2.7.*", "0.16": "==2.8.*", "0.17": "==2.9.*", "0.18": "==2.10.*",
      "0.19": "==2.11.*", "0.20": "==2.12.*", "0.21": "==2.13.*", "0.22": "==2.14.*",
      "0.23": "==2.15.*", "0.24": ">=2.16,<2.18", "0.25": ">=2.18"}
  tensorflow-hub:  # source: its release notes. Before 0.16 it needs tf.estimator, which 2.16 lacks
    minors: {
      "0.2": "<2.1", "0.3": "<2.1", "0.4": "<2.1", "0.5": "<2.1", "0.6": "<2.1",
      "0.7": ">=1.15,<2.16", "0.8": ">=1.15,<2.16", "0.9": ">=1.15,<2.16", "0.10": ">=1.15,<2.16",
      "0.11": ">=1.15,<2.16", "0.12": ">=1.15,<2.16", "0.13": ">=1.15,<2.16",
      "0.14": ">=1.15,<2.16", "0.15": ">=1.15,<2.16", "0.16": ">=2.15"}
  tensorflow-text: {same_minor_from: "1.15"}  # source: its README; its ops link to that release
  tf-keras: {same_minor_from: "2.14"}  # source: keras.io/getting_started
  keras:  # source: its release notes. From 2.6 on, TensorFlow's metadata says which
    minors: {"2.0": "<2", "2.1": "<2", "2.2": "<2", "2.3": "<2.2", "2.4": ">=2.2,<2.6"}
    is_open: true  # a version that is not listed goes with any release

# Besides the companions, what releases of TensorFlow or their TensorBoard hold within bounds.
# Source: the metadata of their wheels.
tied_to_release: [
  absl-py, astunparse, clang, flatbuffers, gast, google-auth, google-auth-oauthlib, google-pasta,
  grpcio, h5py, jax, jaxlib, keras-applications, keras-nightly, keras-preprocessing, libclang,
  ml-dtypes, numpy, opt-einsum, protobuf, scipy, setuptools, six, tensorboard,
  tensorboard-data-server, tensorflow-estimator, tensorflow-io-gcs-filesystem, termcolor,
  typing-extensions, werkzeug, wheel, wrapt]

# These are written for Keras 2. From TensorFlow 2.16 on they get tf-keras; with `true`, their layers
# also work only if `tf.keras` is that, which TF_USE_LEGACY_KERAS=1 brings about.
# Sources: keras.io/getting_started, and each one's README or release notes.
keras_2: {
  tensorflow-hub: true, tensorflow-probability: false, tensorflow-model-optimization: true,
  tensorflow-recommenders: true, tensorflow-decision-forests: false, tensorflow-gnn: true,
  tf-agents: true, tf-models-official: false, tensorflow-ranking: true}

# A requirement, and a limit without which some versions that meet it do not import.
limits:
  # Wheels that were compiled before NumPy 2, and do not say so. Source: numpy/numpy issue 26191.
  numpy<2: [
    h5py<3.11, matplotlib<3.8.4, opencv-contrib-python<4.10.0.84, opencv-python<4.10.0.84,
    opencv-contrib-python-headless<4.10.0.84, opencv-python-headless<4.10.0.84, pandas<2.2.2,
    pyarrow<16, scikit-image<0.23.1, scikit-learn<1.4.2, scipy<1.13, torch<2.3]
  protobuf<3.21: [tensorflow-hub<0.13]  # source: the generated code in its wheels
# The limit that these need, at any version.
needs:
  setuptools<81: [tensorflow-hub, resampy, pretty-midi, librosa]  # they import pkg_resources
  numpy<2: [imgaug]  # it reads np.sctypes as it is imported
# Names that a package has dropped, after the limit that keeps them and what else they need.
# Source: each package's wheels, on which tests/project/test_dropped_names.py tries all but
# TensorLayer's.
dropped_names:
  scipy<1.3 pillow: scipy.(misc.(bytescale|fromimage|toimage|im(filter|read|resize|rotate|save|show))|ndimage.imread)
  scipy<1.3: scipy.misc.(comb|factorial2?|logsumexp)
  scikit-learn<0.20 scipy: sklearn.(cross_validation|grid_search|learning_curve)
  scikit-learn<0.22: sklearn.(preprocessing.Imputer|datasets.fetch_mldata)
  scikit-learn<0.23: sklearn.(externals.(joblib|six)|utils.linear_assignment_)
  scikit-learn<0.24: sklearn.(metrics.(classification|ranking)|datasets.samples_generator)
  scikit-image<0.18: skimage.measure.compare_(mse|nrmse|psnr|ssim)
  scikit-image<0.19: skimage.draw.circle
  librosa<0.7: librosa.feature.rmse
  librosa<0.8: librosa.output
  matplotlib<3.1: (matplotlib.mlab|pylab).(normpdf|bivariate_normal|frange|find)
  pillow<10: PIL.Image.(ANTIALIAS|CUBIC|LINEAR)
  tensorlayer<1.10: tensorlayer.layers.DeConv2d.(out_size|batch_size)
# A package whose version 2 is for TensorFlow 2, and what its version 1 holds too far back for
# 1.15 or the bridge. Source: the metadata of its wheels.
for_version_1:
  tensorlayer: [
    imageio, lxml, matplotlib, numpy, requests, scikit-image, scikit-learn, scipy, tqdm, wrapt]
# A package, and the one that refuses to be imported beside a later version than its own.
never_ahead: {jaxlib: jax}

# Builds of one package, which write the same files. The first that is needed serves for the rest.
variants:
  - [opencv-contrib-python, opencv-contrib-python-headless, opencv-python, opencv-python-headless]
  - [onnxruntime-gpu, onnxruntime]
  - [psycopg2-binary, psycopg2]

# These take hours to compile, or more than a compiler. Only their wheels are ever taken.
only_wheels: [
  cryptography, grpcio, h5py, jaxlib, llvmlite, lxml, matplotlib, ml-dtypes, numba, numpy, onnx,
  opencv-contrib-python, opencv-contrib-python-headless, opencv-python, opencv-python-headless,
  pandas, pillow, pyarrow, pydantic-core, pyqt5, scikit-image, scikit-learn, scipy, sentencepiece,
  statsmodels, tables, tensorstore, tokenizers, dm-tree, blis, thinc, spacy, av, pyzmq]

building:
  compiles_from: [pyyaml>=3.13]  # the C of earlier versions does not compile for Python 3.7
  likely_python: "3.11"  # the last with distutils and imp, which old setup.py files import
  setuptools: setuptools<81  # old setup.py files import pkg_resources
  undeclared: [numpy, Cython, pybind11, pip]  # what a setup.py often imports, with no word of it
  # These tell a back end the version that it would ask git for.
  version: [
    SETUPTOOLS_SCM_PRETEND_VERSION, PBR_VERSION, PDM_BUILD_SCM_VERSION,
    POETRY_DYNAMIC_VERSIONING_BYPASS]

# Debian packages that wheels link to or open, and do not bring. Source: their ELF headers.
system:
  opencv-python: &opencv [libgl1, libglib2.0-0]
  opencv-contrib-python: *opencv
  soundfile: [libsndfile1]
  pysoundfile: [libsndfile1]
  lightgbm: [libgomp1]
  xgboost: [libgomp1]
  sounddevice: [libportaudio2]
  pyqt5: *opencv
  pyside2: *opencv
  pyside6: [libgl1, libglib2.0-0, libegl1, libfontconfig1, libdbus-1-3, libxkbcommon0]
  pyzbar: [libzbar0]
  python-magic: [libmagic1]
  open3d: [libgl1, libgomp1, libx11-6]
# OpenCV's wheels before 4.4 link to these too.
system_before: {"4.4": {opencv-python: &x11 [libsm6, libxext6, libxrender1], opencv-contrib-python: *x11}}
