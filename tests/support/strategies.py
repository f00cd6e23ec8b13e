"""Hypothesis strategies and settings for tests of the worker protocol."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

PROPERTY_SETTINGS = settings(derandomize=True, deadline=None, max_examples=150)
_SHAPES = array_shapes(min_dims=0, min_side=0)
_ARRAYS = arrays(st.sampled_from([float, int, bool, complex]), _SHAPES) | arrays(
    "U3", _SHAPES, elements=st.text("ab é", max_size=3)
)
_KEYS = st.sampled_from(["$", "of", 1, 2.5, None, (1, "a")])
PLAIN_VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.complex_numbers() | st.text(max_size=3) | st.sets(_KEYS) | _ARRAYS,
    lambda children: st.lists(children, max_size=4) | st.tuples(children) | st.dictionaries(_KEYS, children),
    max_leaves=8,
)
