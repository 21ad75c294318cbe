"""Holding BLAS to one thread, since a product's last bit depends on how the work is split."""

import sys
from functools import cache
from typing import Any


@cache
def _blas(with_scipy: bool) -> Any:
    """Find the BLAS libraries, which is slow; once more when scipy has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def one_thread() -> Any:
    """Return a context in which every BLAS loaded so far uses one thread."""
    return _blas("scipy.linalg" in sys.modules).limit(limits=1)
