# What `import tensorflow` gives. catalog/bridge.py explains the keys.

- host: ">=2.16"
  variables: {TF_USE_LEGACY_KERAS: "1"}
  requires: [tf-keras, numpy<2]

- written_for: "<2.4"
  variables: {NVIDIA_TF32_OVERRIDE: "0"}
  repairs: {tensorflow: [.tensorflow_1.keep_float32]}

- written_for: "<2.2"
  repairs: {tensorflow: [.tensorflow_1.keep_transposed_shapes]}

- written_for: "<2"
  repairs:
    tensorflow:
      [.tensorflow_1.set_back, .tensorflow_1.accept_old_graphs, .tensorflow_1.accept_whole_floats]
  aliases:
    tensorflow: tensorflow.compat.v1
    tensorflow.compat.v1: old:tensorflow
    tensorflow.python: tensorflow.python
    tensorflow.core: tensorflow.core
    tensorflow.compiler: tensorflow.compiler
    tensorflow.linspace: tensorflow.python.ops.gen_math_ops.lin_space
    tensorflow.lin_space: old:tensorflow.linspace
    tensorflow.__file__: tensorflow.__file__
    tensorflow.__version__: .tensorflow_1.VERSION
    tensorflow.pywrap_tensorflow: old:tensorflow.python.pywrap_tensorflow
    tensorflow.contrib.learn.datasets: old:tensorflow.contrib.learn.python.learn.datasets
  names:
    tensorflow: {.tensorflow_1: VERSION enable_eager_execution, .extremes: maximum minimum}
    tensorflow.math: {.extremes: maximum minimum}
    tensorflow.version: {.tensorflow_1: VERSION}
    tensorflow.examples.tutorials.mnist.input_data: {.mnist: read_data_sets}
    tensorflow.contrib.learn.python.learn.datasets.base: {.mnist: Datasets maybe_download}
    tensorflow.contrib.learn.python.learn.datasets.mnist:
      .mnist: DataSet read_data_sets extract_images extract_labels dense_to_one_hot
    tensorflow.python.pywrap_tensorflow:
      tensorflow.compat.v1.train: NewCheckpointReader
      tensorflow.python.summary.writer.event_file_writer._pywrap_events_writer: EventsWriter
    tensorflow.python.framework.tensor_shape: {.tensorflow_1: scalar vector matrix}
  refused:
    tensorflow.config.experimental_list_devices: use device_lib.list_local_devices
    tensorflow.python.framework.ops.RegisterShape: an op's shape now comes from its C++ code
  differs:
    - A random op that has a seed of its own draws the same numbers. One that has only the graph's
      seed may draw others from the same distribution, since its seed counts the ops before it.
    - A dataset's `shuffle` gives another order for the same seed, and `DropoutWrapper` other masks.
    - A NaN now passes through `sign`, `reduce_max`, `reduce_min` and the `maximum` and `minimum` of
      `tf.keras`, which could hide it. Where `maximum`
      or `minimum` passes over a NaN, the gradient goes to the argument that it gave.
    - A step that reads a variable while it changes it had no fixed result then, and has none now.
      BERT's learning rate reads `global_step` in this way.
    - '`non_max_suppression_padded` may keep other boxes among those that have no area.'
    - A step that is fed a queue's output, and computes a gradient, may still wait on that queue. So
      it never ends unless the queue's runners are started, or `disable_meta_optimizer` is set.
    - A few results have a size that is known as the graph is built, where it was `None`.
    - The gradient of `cumprod` at a zero is zero, where it was NaN.
    - For an image of integers, `per_image_standardization` gives floats, as it did before 1.15.
      In 1.15 it cast them back, which spoiled the negative values.

# Internal names that moved

- written_for: "<2"
  host: ">=2.16"
  aliases:
    tensorflow.python.layers.base: tf_keras.src.legacy_tf_layers.base
    tensorflow.python.layers.convolutional: tf_keras.src.legacy_tf_layers.convolutional
    tensorflow.python.layers.core: tf_keras.src.legacy_tf_layers.core
    tensorflow.python.layers.layers: old:tensorflow.layers
    tensorflow.python.layers.normalization: tf_keras.src.legacy_tf_layers.normalization
    tensorflow.python.layers.pooling: tf_keras.src.legacy_tf_layers.pooling
    tensorflow.python.training.training_ops: tensorflow.python.ops.gen_training_ops
    tensorflow.python.training.tracking.base: tensorflow.python.trackable.base
    tensorflow.python.training.tracking.data_structures: tensorflow.python.trackable.data_structures
    tensorflow.python.training.tracking.tracking: tensorflow.python.trackable.autotrackable
    tensorflow.python.training.tracking.util: tensorflow.python.checkpoint.checkpoint
    tensorflow.python.distribute.distribution_strategy_context:
      tensorflow.python.distribute.distribute_lib
  names:
    tensorflow.python.layers.base: {old:tensorflow.layers: InputSpec}
    tensorflow.python.framework.graph_util: &freezing
      tensorflow.compat.v1.graph_util: convert_variables_to_constants
    tensorflow.python.framework.graph_util_impl: *freezing
    tensorflow.python.framework.ops:
      tensorflow.compat.v1: >-
        Tensor IndexedSlices convert_to_tensor_or_indexed_slices register_tensor_conversion_function
    tensorflow.python.ops.array_ops: {tensorflow.compat.v1: stack unstack}
    tensorflow.python.ops.standard_ops: {tensorflow.compat.v1: stack unstack}
    tensorflow.python.ops.control_flow_ops: {tensorflow.compat.v1: Assert case cond while_loop}
    tensorflow.python.ops.nn:
      tensorflow.compat.v1.nn: dynamic_rnn static_rnn bidirectional_dynamic_rnn
    tensorflow.python.ops.random_ops: {tensorflow.compat.v1: random_crop}
    tensorflow.python.ops.variables:
      tensorflow.compat.v1: is_variable_initialized
      tensorflow.python.ops.ref_variable: RefVariable
      tensorflow.python.ops.variable_v1: VariableV1
