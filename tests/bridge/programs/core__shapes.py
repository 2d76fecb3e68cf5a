"""What is known of a result's shape while the graph is built. Old code reads that, and reshapes."""

import tensorflow as tf
from graphs import reset  # noqa: F401

# Each line is an expression, of the names that `shapes` gives.
CONVOLUTIONS = """
tf.nn.conv2d_transpose(images, kernel, [5, 16, 16, 3], [1, 2, 2, 1])
tf.nn.conv2d_transpose(images, kernel, [batch, 16, 16, 3], [1, 2, 2, 1])
tf.nn.conv2d_transpose(images, kernel, tf.stack([batch, 16, 16, 3]), [1, 2, 2, 1])
tf.nn.conv2d_transpose(images, kernel, tf.shape(pictures), [1, 2, 2, 1])
tf.nn.conv2d_transpose(pictures, kernel, [5, 16, 16, 3], [1, 2, 2, 1])
tf.nn.conv2d_transpose(unknown, kernel, [5, 16, 16, 3], [1, 2, 2, 1])
tf.nn.conv2d_transpose(images, kernel, [-1, 16, 16, 3], [1, 2, 2, 1])
tf.nn.conv2d_transpose(unknown, kernel, [5, 3, 16, 16], [1, 1, 2, 2], data_format="NCHW")
tf.nn.conv2d_backprop_input([5, 16, 16, 3], kernel, images, [1, 2, 2, 1], "SAME")
tf.nn.atrous_conv2d_transpose(images, kernel, [5, 8, 8, 3], 2, "SAME")
tf.nn.conv3d_transpose(images[:, None], kernel[None], [5, 1, 16, 16, 3], [1, 1, 2, 2, 1])
tf.nn.conv1d_transpose(steps, kernel[0], [5, 12, 3], 2)
tf.layers.conv2d_transpose(images, 3, 3, 2)
tf.layers.conv2d_transpose(pictures, 3, 3, 2)
tf.gradients(tf.nn.conv2d(images, kernel[:, :, :1], [1, 1, 1, 1], "SAME"), images)
tf.nn.conv2d(unknown, kernel, [1, 2, 2, 1], "SAME")
tf.nn.atrous_conv2d(images, tf.zeros([3, 3, 4, 2]), 2, "SAME")
tf.nn.atrous_conv2d(pictures, tf.zeros([3, 3, 4, 2]), 2, "VALID")
tf.layers.conv2d(pictures, 3, 3, dilation_rate=2)
tf.layers.conv1d(steps, 3, 3, dilation_rate=2)
tf.layers.separable_conv2d(images, 3, 3)
tf.nn.depthwise_conv2d(images, tf.zeros([3, 3, 4, 2]), [1, 1, 1, 1], "SAME", rate=[2, 2])
tf.nn.conv1d(steps, tf.zeros([3, 4, 2]), 1, "SAME")
tf.nn.max_pool_with_argmax(images, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
tf.nn.avg_pool(pictures, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
tf.nn.pool(images, [2, 2], "MAX", "VALID", dilation_rate=[2, 2])
tf.nn.fused_batch_norm(images, tf.ones(4), tf.zeros(4))
tf.nn.bias_add(unknown, tf.zeros(4))
tf.nn.moments(pictures, [1, 2], keep_dims=True)
tf.nn.lrn(images)
"""
IMAGES = """
tf.image.resize_images(pictures, [4, 4])
tf.image.resize_images(images, tf.shape(images)[1:3] * 2)
tf.image.resize_bilinear(pictures, tf.shape(whole)[1:3])
tf.image.resize_nearest_neighbor(images, [batch, 4])
tf.image.resize_image_with_crop_or_pad(pictures[0], 4, 4)
tf.image.central_crop(images[0], 0.5)
tf.image.crop_to_bounding_box(pictures, 0, 0, 2, 2)
tf.image.pad_to_bounding_box(images, 0, 0, 9, 9)
tf.image.crop_and_resize(images, rows, ids, [2, 2])
tf.image.per_image_standardization(images[0])
tf.image.random_flip_left_right(images)
tf.image.random_flip_up_down(images[0])
tf.image.rot90(images[0])
tf.image.rgb_to_grayscale(images[..., :3])
tf.image.grayscale_to_rgb(images[..., :1])
tf.image.adjust_hue(images[..., :3], 0.1)
tf.image.extract_glimpse(images, [2, 2], rows[:, :2])
tf.image.ssim(images, images, 1.0, filter_size=3)
tf.image.decode_image(text, 3)
tf.image.decode_png(text, 3)
tf.image.decode_jpeg(text, 1)
tf.random_crop(pictures[0], [2, 2, 4])
tf.extract_image_patches(images, [1, 2, 2, 1], [1, 1, 1, 1], [1, 1, 1, 1], "SAME")
tf.depth_to_space(images, 2)
tf.space_to_depth(pictures, 2)
tf.space_to_batch_nd(images, [2, 2], [[0, 0], [0, 0]])
"""
ARRAYS = """
tf.reshape(images, [batch, -1])
tf.reshape(images, [-1, 256])
tf.reshape(images, [batch, 8, -1, 2])
tf.reshape(unknown, tf.shape(images))
tf.reshape(unknown, tf.concat([[batch], [2, 3]], 0))
tf.reshape(whole, [tf.shape(whole)[0], -1])
tf.reshape(whole, [-1, tf.reduce_prod(tf.shape(whole)[1:])])
tf.layers.flatten(images)
tf.layers.dense(steps, 3)
tf.zeros([batch, 3])
tf.ones(tf.shape(images))
tf.ones(tf.shape(images)[1:])
tf.fill([batch, 2], 1)
tf.zeros_like(pictures)
tf.eye(3, batch_shape=[batch])
tf.range(tf.shape(whole)[0])
tf.linspace(0.0, 1.0, 5)
tf.tile(rows, [batch, 2])
tf.tile(whole, [batch, 1, 1, 2])
tf.pad(images, [[0, 0], [1, 1], [batch, 0], [0, 0]])
tf.pad(images, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT")
tf.slice(images, [0, 1, 1, 0], [-1, 2, -1, 4])
tf.slice(images, [0, batch, 0, 0], [-1, 2, 2, -1])
images[:, 1:batch, ::2]
tf.split(images, [1, -1], 3)
tf.unstack(steps, axis=1)[0]
tf.concat([images, unknown], 3)
tf.transpose(unknown, [0, 2, 1])
tf.gather(images, ids, axis=1)
tf.gather_nd(images, tf.stack([ids, ids], 1))
tf.batch_gather(steps, ids[:, None])
tf.scatter_nd(ids[:, None], rows, [batch, 4])
tf.boolean_mask(steps, ids > 0)
tf.where(rows > 0)
tf.where(ids > 0, rows, unknown)
tf.one_hot(ids, 7)
tf.sequence_mask(ids, 7)
tf.reverse_sequence(steps, ids, 1)
tf.broadcast_to(rows, [batch, 3, 4])
tf.dynamic_partition(rows, ids, 2)
tf.unsorted_segment_sum(rows, ids, 3)
tf.segment_mean(rows, ids)
tf.sparse_to_dense(ids, [5], 1.0)
tf.meshgrid(tf.range(3), tf.range(4))
tf.matrix_diag(rows)
tf.matrix_diag_part(images[..., 0])
tf.matrix_band_part(steps, -1, 0)
tf.matmul(steps, steps, transpose_b=True)
tf.matmul(unknown, kernel[0, 0])
tf.tensordot(steps, kernel[0, 0], [[2], [1]])
tf.einsum("btd,kd->btk", steps, kernel[0, 0])
tf.norm(steps, axis=2)
tf.reduce_logsumexp(steps, 1)
tf.nn.top_k(rows, 2)
tf.nn.softmax(steps, axis=1)
tf.nn.dropout(steps, 0.5, [batch, 1, 4])
tf.nn.embedding_lookup(kernel[0, 0], ids)
tf.nn.softmax_cross_entropy_with_logits(labels=steps, logits=steps)
tf.nn.sparse_softmax_cross_entropy_with_logits(labels=ids, logits=rows)
tf.confusion_matrix(ids, ids, 3)
tf.random_normal(tf.shape(rows))
tf.random_uniform([batch, 3])
tf.multinomial(rows, 2)
tf.signal.stft(rows, 4, 2)
tf.signal.frame(rows, 2, 1)
tf.decode_raw(text, tf.uint8)
tf.cond(batch > 1, lambda: images, lambda: whole)
tf.map_fn(tf.square, steps)
tf.scan(tf.add, steps)
tf.TensorArray(tf.float32, batch).unstack(steps).read(0)
tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(3), steps, ids, dtype=tf.float32)
tf.train.batch([whole], 2, allow_smaller_final_batch=True)
"""


def shapes(lines):
    sizes = {
        "images": [None, 8, 8, 4],
        "whole": [5, 8, 8, 4],
        "pictures": [None, None, None, 4],
        "kernel": [3, 3, 3, 4],
        "steps": [None, 6, 4],
        "rows": [None, 4],
        "unknown": None,
    }
    names = {name: tf.placeholder(tf.float32, size) for name, size in sizes.items()}
    names.update(ids=tf.placeholder(tf.int32, [None]), text=tf.placeholder(tf.string, []))
    names.update(batch=tf.shape(names["images"])[0], tf=tf)
    found = {}
    for line in lines.strip().splitlines():
        results = tf.nest.flatten(eval(line, names))
        found[line] = [each.shape.as_list() if each.shape.dims else None for each in results]
    return found


def case_convolutions():
    return shapes(CONVOLUTIONS)


def case_images():
    return shapes(IMAGES)


def case_arrays():
    return shapes(ARRAYS)
