"""Setting TensorFlow back to the behaviour of version 1."""

from __future__ import annotations

from numbers import Real
from typing import Any

import tensorflow.compat.v1 as tf
from tensorflow.python.eager import context
from tensorflow.python.framework import importer, tensor_util
from tensorflow.python.ops import gen_nn_ops

from .start import SETTINGS

VERSION: str = SETTINGS["written_for"]


def set_back() -> None:
    tf.disable_v2_behavior()


def accept_old_graphs() -> None:
    """A saved graph records its ops' shapes, and those of one gradient have changed since."""
    prepare = importer._ProcessGraphDefParam

    def without_those_shapes(graph_def: Any) -> Any:
        graph_def = prepare(graph_def)
        for node in graph_def.node:
            if node.op.startswith("FusedBatchNormGrad") and "_output_shapes" in node.attr:
                del node.attr["_output_shapes"]
        return graph_def

    importer._ProcessGraphDefParam = without_those_shapes


def accept_whole_floats() -> None:
    """A size could be a float, such as `channels / 2`, if it was whole."""
    initialize = tf.Dimension.__init__

    def from_any_number(self: Any, value: Any) -> None:
        try:
            initialize(self, value)
        except TypeError:
            if not isinstance(value, Real):
                raise
            if value % 1:
                raise ValueError(f"The size {value} is not a whole number.") from None
            initialize(self, int(float(value)))

    tf.Dimension.__init__ = from_any_number


def keep_transposed_shapes() -> None:
    """A transposed convolution had the batch size that it was told, and now has its input's."""
    convolve = gen_nn_ops.conv2d_backprop_input

    def shaped(input_sizes: Any, *arguments: Any, **options: Any) -> Any:
        result = convolve(input_sizes, *arguments, **options)
        if not context.executing_eagerly():
            told = tensor_util.constant_value_as_shape(result.op.inputs[0])
            if told.rank == 4:
                result.set_shape(told)
        return result

    gen_nn_ops.conv2d_backprop_input = shaped


def keep_float32() -> None:
    """From Ampere on, TensorFlow would round the inputs of float32 products to 10 bits."""
    tf.config.experimental.enable_tensor_float_32_execution(False)


def enable_eager_execution(
    config: Any = None, device_policy: Any = None, execution_mode: Any = None
) -> None:
    """The host made its context when it was imported, and takes options only for a new one."""
    has_options = any(each is not None for each in (config, device_policy, execution_mode))
    made = context.context_safe()
    if has_options and made and not made._initialized:
        context._context = None
    try:
        tf.enable_eager_execution(config, device_policy, execution_mode)
    finally:
        if context.context_safe() is None:
            context._set_context(made)


def vector(length: int | None) -> Any:
    return tf.TensorShape([length])


def matrix(rows: int | None, cols: int | None) -> Any:
    return tf.TensorShape([rows, cols])


def scalar() -> Any:
    return tf.TensorShape([])
