import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_companion.arrays import quantile


@given(st.lists(st.floats(-1e6, 1e6), min_size=1), st.floats(0, 1))
def test_the_quick_quantile_is_numpys(values, share):
    assert quantile(values, share) == pytest.approx(np.quantile(values, share), abs=1e-3)
