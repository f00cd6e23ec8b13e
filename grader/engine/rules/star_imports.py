"""The names that `from library import *` binds."""

import importlib
from functools import lru_cache

_PACKAGES = ("numpy", "scipy", "sklearn")
_MODULES = (
    *_PACKAGES,
    *("cmath", "collections", "functools", "importlib", "itertools", "math", "operator", "random", "statistics"),
    *("pandas", "scipy.sparse.linalg", "scipy.spatial.distance", "sklearn.metrics.pairwise"),
)
_PYLAB_MODULES = ("numpy.random", "numpy.linalg", "numpy.fft", "numpy")


def find_exported_name(module_name: str, name: str) -> str | None:
    """Return the dotted name that a star import of `module_name` binds to `name`, or None if none is known."""
    module_names = _PYLAB_MODULES if module_name in ("pylab", "matplotlib.pylab") else (module_name,)
    return next((f"{source}.{name}" for source in module_names if name in _list_exports(source)), None)


@lru_cache(maxsize=256)
def _list_exports(module_name: str) -> frozenset[str]:
    """A student chooses `module_name`, so only the public modules of well-known libraries are imported."""
    package_name, _, submodule_name = module_name.partition(".")
    if module_name not in _MODULES and not (
        package_name in _PACKAGES
        and not submodule_name.startswith("_")
        and submodule_name in _list_exports(package_name)
    ):
        return frozenset()
    try:
        module = importlib.import_module(module_name)
    except ImportError:
        return frozenset()
    return frozenset(getattr(module, "__all__", None) or (name for name in vars(module) if not name.startswith("_")))
