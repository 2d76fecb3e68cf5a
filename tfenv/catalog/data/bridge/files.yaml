# The libraries with which old code reads its files. Other packages still get their later behaviour.

- written_for: "<2.5"
  repairs: {h5py: [.h5py_2.set_back]}

- written_for: "<2.7"
  repairs: {yaml: [.pyyaml_5.set_back]}

- written_for: "<2.2"
  host: ">=2.16"
  aliases: {scipy.ndimage.imread: .scipy_pictures.imread}
  names:
    scipy.misc:
      .scipy_pictures: bytescale fromimage toimage imread imresize imrotate imsave
      scipy.special: comb factorial logsumexp
