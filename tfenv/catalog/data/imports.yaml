# The package that gives each import, for code that has no dependency file. A module that is not
# here is never installed, since a package of the same name may be anyone's.
# Source: each package's own installation guide.

# The package has the module's name.
namesakes: >-
  albumentations altair astropy audioread boto3 bokeh catboost chardet click cloudpickle colorama
  contextlib2 cython dash dask datasets dill easydict einops emoji fastapi fire flask ftfy gdown
  gensim geopandas gradio graphviz gym gymnasium h5py huggingface_hub imageio imageio_ffmpeg imgaug
  imutils inflect ipywidgets jieba jinja2 jiwer joblib keras_cv keras_hub keras_nlp keras_tuner
  kaggle kagglehub librosa lightgbm lmdb loguru lxml matplotlib mediapipe ml_collections mlflow
  moviepy mpi4py mtcnn natsort networkx nibabel nltk numba numexpr omegaconf onnx onnxruntime
  openpyxl optuna pandas plotly pretty_midi prettytable psutil pyarrow pycocotools pydantic pydicom
  pydot pydub pygame pymongo pyperclip pytest pytz rasterio redis regex requests resampy rich
  sacrebleu scipy seaborn sentencepiece shap shapely six soundfile spacy sqlalchemy statsmodels
  streamlit sympy tables tabulate tensorboard tensorflow_addons tensorflow_datasets tensorflow_hub
  tensorflow_io tensorflow_model_optimization tensorflow_probability tensorflow_recommenders
  tensorflow_text termcolor tf2onnx tf_agents tf_keras tf_slim tflearn tifffile tiktoken tokenizers
  toml toposort tqdm transformers trimesh typer typing_extensions unidecode uvicorn wandb wget
  wordcloud xarray xgboost xlrd xmltodict yacs yfinance zarr
  bunch colorlog docopt editdistance hyperopt ipdb mir_eval mlxtend munch plyfile pyglet pyocr
  pyquaternion simplejson texttable transforms3d
  fastdtw python_speech_features tensorlayer tensorpack torchfile win_unicode_console

others:
  Bio: biopython
  Cython: cython
  IPython: ipython
  Levenshtein: levenshtein
  PIL: pillow
  SimpleITK: simpleitk
  attr: attrs
  bs4: beautifulsoup4
  configargparse: configargparse
  cv2: opencv-python
  dateutil: python-dateutil
  dotenv: python-dotenv
  flask_cors: flask-cors
  gin: gin-config
  hydra: hydra-core
  imblearn: imbalanced-learn
  keras_applications: keras-applications
  keras_preprocessing: keras-preprocessing
  mpl_toolkits: matplotlib
  nrrd: pynrrd
  progressbar: progressbar2
  pylab: matplotlib
  pywt: pywavelets
  ruamel: ruamel.yaml
  skimage: scikit-image
  sklearn: scikit-learn
  skvideo: scikit-video
  sonnet: dm-sonnet
  tensorboardX: tensorboardx
  tfplot: tensorflow-plot
  tree: dm-tree
  umap: umap-learn
  yaml: pyyaml
  zmq: pyzmq

# Python 2's standard modules that Python 3 lacks. Source: PEP 3108.
python_2: >-
  BaseHTTPServer CGIHTTPServer ConfigParser Cookie HTMLParser Queue SimpleHTTPServer
  SimpleXMLRPCServer SocketServer StringIO Tkinter UserDict UserList UserString __builtin__ _winreg
  anydbm cPickle cStringIO commands cookielib copy_reg exceptions htmlentitydefs httplib md5 repr
  robotparser sets sha thread tkFileDialog tkFont tkMessageBox ttk urllib2 urlparse xmlrpclib

# These come with every TensorFlow.
given: [tensorflow, keras, numpy, absl, google, grpc, setuptools, pkg_resources, pip, __future__]
# And these with TensorFlow 1, and with the bridge.
old: [h5py, keras-preprocessing, six, tensorboard, termcolor]
