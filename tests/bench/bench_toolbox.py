"""The toolbox: each whole command against the fastest peer's fit alone"""

import faiss
import numpy as np
import sklearnex.cluster
import sklearnex.neighbors
from harness import compare, dataset, program, read_part, scratch
from PIL import Image
from scipy.cluster.hierarchy import linkage
from sklearn import cluster, datasets, metrics
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph


def blobs(rows, columns, centres, deviation):
    x, _ = datasets.make_blobs(
        rows, columns, centers=centres, cluster_std=deviation, random_state=0
    )
    return x.astype(np.float32)


def moons(rows, noise):
    return datasets.make_moons(rows, noise=noise, random_state=0)[0].astype(np.float32)


def clustering(x, options, peers):
    """`peers` maps names to functions of the rows as floats."""
    path = scratch("rows.npy")
    np.save(path, x)
    floats = x.astype(np.float32)
    compare(
        f"`cluster {options}`, {len(x):,} x {x.shape[1]}",
        program("cluster", path, *options.split(), "--json"),
        {name: lambda fit=fit: fit(floats) for name, fit in peers.items()},
    )


def alone(estimator):
    return {"scikit-learn": estimator.fit}


def kmeans(x, k):
    def to_the_end(floats):
        """faiss has no stopping rule, so it gets as many iterations as scikit-learn took."""
        faiss.Kmeans(x.shape[1], k, niter=estimator.n_iter_, max_points_per_centroid=len(x)).train(
            floats
        )

    estimator = cluster.KMeans(k, random_state=0)
    others = {"oneDAL": sklearnex.cluster.KMeans(k, random_state=0).fit, "faiss": to_the_end}
    clustering(x, f"--clusters {k}", alone(estimator) | others)


def dbscan(x, eps, onedal=False):
    """oneDAL measures every pair, which takes too long on many rows."""
    others = {"oneDAL": sklearnex.cluster.DBSCAN(eps).fit} if onedal else {}
    clustering(x, f"--method dbscan --eps {eps}", alone(cluster.DBSCAN(eps)) | others)


def agglomerative(x, name):
    """scikit-learn calls SciPy for all but single linkage."""
    peers = {"SciPy": lambda floats: linkage(floats, name)}
    if name == "single":
        peers |= alone(cluster.AgglomerativeClustering(8, linkage=name))
    clustering(x, f"--method agglomerative --linkage {name}", peers)


def along_a_graph(floats):
    cluster.AgglomerativeClustering(8, connectivity=kneighbors_graph(floats, 10)).fit(floats)


def spectral(x, k, sigma=None):
    weights = {"gamma": 0.5 / sigma**2} if sigma else {"affinity": "nearest_neighbors"}
    clustering(
        x,
        f"--method spectral --clusters {k}" + (f" --sigma {sigma}" if sigma else ""),
        alone(cluster.SpectralClustering(k, random_state=0, **weights)),
    )


def mixture(x, k, covariance):
    clustering(
        x,
        f"--method gmm --clusters {k} --covariance {covariance}",
        alone(GaussianMixture(k, covariance_type=covariance, random_state=0)),
    )


def with_silhouette(floats):
    metrics.silhouette_score(floats, cluster.KMeans(10, random_state=0).fit_predict(floats))


def cluster_jobs(mnist):
    few, table = blobs(3000, 2, 3, 1), blobs(10_000, 16, 8, 4)
    kmeans(mnist[:20_000], 50)
    kmeans(blobs(200_000, 16, 20, 6), 20)
    kmeans(blobs(1_000_000, 2, 20, 1), 20)
    kmeans(blobs(25_000, 128, 10, 20), 30)
    dbscan(moons(100_000, 0.08), 0.02)
    dbscan(blobs(20_000, 8, 8, 1), 1.8, onedal=True)
    dbscan(mnist[:10_000], 1200, onedal=True)
    clustering(few, "--method meanshift", alone(cluster.MeanShift()))
    clustering(
        blobs(100_000, 2, 8, 0.7),
        "--method meanshift --bandwidth 1 --bin-seeding",
        alone(cluster.MeanShift(bandwidth=1, bin_seeding=True)),
    )
    clustering(few, "--method affinity", alone(cluster.AffinityPropagation(random_state=0)))
    agglomerative(blobs(20_000, 16, 8, 4), "ward")
    agglomerative(mnist[:4000], "ward")
    for name in ("complete", "average", "single"):
        agglomerative(table, name)
    clustering(
        moons(30_000, 0.15),
        "--method agglomerative --neighbors 10",
        {"scikit-learn": along_a_graph},
    )
    spectral(mnist[:10_000], 10)
    spectral(moons(20_000, 0.15), 4)
    spectral(moons(4000, 0.1), 2, sigma=0.1)
    mixture(blobs(200_000, 2, 8, 1.5), 8, "full")
    mixture(blobs(50_000, 32, 10, 10), 10, "full")
    mixture(blobs(5000, 128, 10, 20), 5, "full")
    mixture(mnist[:10_000], 10, "diag")
    clustering(mnist[:10_000], "--clusters 10 --scores all", {"scikit-learn": with_silhouette})


def vote(method, x, y, test):
    return lambda: method(3).fit(x, y).predict(test)


def classify_jobs(folder, images, labels):
    x = images.astype(np.float32) / 255
    test = read_part(folder, "t10k")[0].reshape(-1, 784).astype(np.float32) / 255
    compare(
        "`classify mnist --method knn --neighbors 3`",
        program("classify", folder, "--method", "knn", "--neighbors", 3),
        {
            "scikit-learn": vote(KNeighborsClassifier, x, labels, test),
            "oneDAL": vote(sklearnex.neighbors.KNeighborsClassifier, x, labels, test),
            "faiss": lambda: faiss.knn(test, x, 3),
        },
    )
    compare(
        "`classify mnist --method logistic`",
        program("classify", folder),
        {"scikit-learn": lambda: LogisticRegression().fit(x, labels)},
    )


def table_vote_job(rows, columns):
    x, y = datasets.make_blobs(rows, columns, centers=6, cluster_std=3, random_state=0)
    x, cut = x.astype(np.float32), rows * 3 // 4
    np.savez(scratch("rows.npz"), x_train=x[:cut], y_train=y[:cut], x_test=x[cut:], y_test=y[cut:])
    compare(
        f"`classify --method knn --neighbors 3`, {rows:,} x {columns}",
        program("classify", scratch("rows.npz"), "--method", "knn", "--neighbors", 3),
        {
            "scikit-learn": vote(KNeighborsClassifier, x[:cut], y[:cut], x[cut:]),
            "oneDAL": vote(sklearnex.neighbors.KNeighborsClassifier, x[:cut], y[:cut], x[cut:]),
        },
    )


def quantize_job():
    pixels = datasets.load_sample_image("china.jpg")
    Image.fromarray(pixels).save(scratch("china.jpg"), quality=95)
    floats = pixels.reshape(-1, 3).astype(np.float32)
    compare(
        "`quantize --colors 60`, 427 x 640",
        program("quantize", scratch("china.jpg"), scratch("out.png"), "--colors", 60),
        {"scikit-learn": lambda: cluster.KMeans(60, random_state=0).fit(floats)},
    )


def run():
    folder = dataset("mnist")
    images, labels = read_part(folder, "train")
    images = images.reshape(len(images), -1)
    cluster_jobs(images)
    classify_jobs(folder, images, labels)
    quantize_job()
    table_vote_job(200_000, 3)
    table_vote_job(100_000, 10)
    table_vote_job(25_000, 128)
