"""A faster import of third-party libraries, for a learner's check, most of whose time is spent importing."""

import importlib
import sys

# Importing these has no side effect. That is not true of the rest of NumPy, which loads DLLs and patches its types.
_DEFERRED_NUMPY_PACKAGES = ("numpy.linalg", "numpy.lib", "numpy._typing")


def import_with_lazy_dependencies(module_name: str) -> None:
    """Import `module_name`, and defer its imports of the standard library and of parts of NumPy until first use.

    The mode is process-wide, so the caller must have no other thread.
    """
    previous_mode, previous_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(_is_deferrable)
    sys.set_lazy_imports("all")
    try:
        importlib.import_module(module_name)
    finally:
        sys.set_lazy_imports(previous_mode)
        sys.set_lazy_imports_filter(previous_filter)


def _is_deferrable(importer_name: str | None, module_name: str, imported_names: tuple[str, ...] | None) -> bool:
    return module_name.partition(".")[0] in sys.stdlib_module_names or module_name.startswith(_DEFERRED_NUMPY_PACKAGES)
