"""Two synthetic sets of points in the plane, and a photograph.

The photograph is china.jpg from scikit-learn's sample images, cropped and reduced to 128 by 128 pixels. It is by
danielbuechele (https://www.flickr.com/photos/danielbuechele/6061409035/), under the licence CC BY 2.0
(https://creativecommons.org/licenses/by/2.0/).
"""

import numpy as np
from sklearn.datasets import load_sample_image

from grader.course.authoring import Array, Rng


def generate_datasets(rng: Rng) -> dict[str, dict[str, Array]]:
    cluster_parameters = [((1.6, 4.8), (0.7, 0.5), 90), ((3.4, 1.2), (0.8, 0.45), 110), ((6.3, 3.4), (0.6, 0.6), 100)]
    clustered_points = rng.permutation(
        np.vstack([rng.normal(centre, std, (point_count, 2)) for centre, std, point_count in cluster_parameters])
    )
    correlated_points = rng.multivariate_normal([4, 5], [[1.5, 0.95], [0.95, 1]], 50, method="cholesky")
    photograph = load_sample_image("china.jpg")[20:404, 40:424].reshape(128, 3, 128, 3, 3).mean(axis=(1, 3))
    return {
        "three_clusters.npz": {"X": clustered_points.round(3)},
        "correlated_pair.npz": {"X": correlated_points.round(3)},
        "pagoda.npz": {"A": photograph.round().astype(np.uint8)},
    }
