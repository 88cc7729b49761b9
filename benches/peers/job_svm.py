"""The linear SVM on DTMiner's features of GAD, beside libsvm and liblinear.

All three have a cost of 1 and a tolerance of 0.01. libsvm runs twice: on the same rows, and on
the kernel matrix ready made.
"""

from collections.abc import Iterator

import numpy as np
from sklearn import config_context
from sklearn.datasets import load_svmlight_file
from sklearn.svm import SVC, LinearSVC

from harness import Row, Setup, best_of


def run(setup: Setup) -> Iterator[Row]:
    tables = sorted(setup.data.glob("annotated/gad/biobert/*/test.tsv"))
    ours = setup.report("svm", setup.scratch, *tables)
    rows, labels = load_svmlight_file(str(setup.scratch / "rows.svm"), zero_based=True)
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    held_out = np.arange(len(labels)) % 10 == 0
    training, labels = rows[~held_out], labels[~held_out]
    kernel = (rows @ training.T).toarray()
    square = kernel[~held_out]
    libsvm = SVC(kernel="precomputed", tol=0.01, cache_size=1000)
    on_rows = SVC(kernel="linear", tol=0.01, cache_size=1000)
    liblinear = LinearSVC(loss="hinge", tol=0.01, max_iter=100_000, random_state=0)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        _, libsvm_seconds = best_of(3, lambda: libsvm.fit(square, labels))
        _, rows_seconds = best_of(1, lambda: on_rows.fit(training, labels))
        _, liblinear_seconds = best_of(20, lambda: liblinear.fit(training, labels))
    for peer, seconds, predicted in [
        ("libsvm", rows_seconds, on_rows.predict(rows)),
        ("libsvm, kernel given", libsvm_seconds, libsvm.predict(kernel)),
        ("liblinear", liblinear_seconds, liblinear.predict(rows)),
    ]:
        same = (np.array(ours["scores"]) > 0) == predicted
        if same[held_out].mean() < 0.99:
            raise RuntimeError(f"only {same[held_out].mean():.1%} of predictions are {peer}'s")
        yield Row(
            f"Train an SVM, {len(labels):,} sentences",
            peer,
            ours["seconds"],
            seconds,
            f"agrees on {same[held_out].sum()} of {held_out.sum()} held-out predictions",
        )
