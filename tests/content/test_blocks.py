import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from biomarker_miner.content.blocks import BLOCK_ROWS, one_blas_thread
from biomarker_miner.content.weighting import column_sums, damped, damped_product

COUNTS = sparse.csr_array(np.random.default_rng(0).poisson(0.5, (BLOCK_ROWS + 5, 9)))


def test_column_sums_count_only_the_chosen_rows():
    chosen = np.arange(COUNTS.shape[0]) % 3 == 0
    assert column_sums(COUNTS, counted=chosen).tolist() == COUNTS[chosen].sum(axis=0).tolist()
    assert column_sums(COUNTS, np.ones_like).tolist() == (COUNTS > 0).sum(axis=0).tolist()


def test_the_compiled_product_is_that_of_scipy():
    right = np.random.default_rng(1).random((9, 4), np.float32)
    assert damped_product(COUNTS, right, np.negative, workers=2) == pytest.approx(-damped(COUNTS) @ right, rel=1e-5)


def test_blas_keeps_one_thread_until_its_last_user_is_done():
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2):
        before = threads()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() <= {1}
        assert threads() == before
