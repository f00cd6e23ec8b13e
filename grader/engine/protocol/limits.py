"""Limits and constants that the worker and the trusted process share. docs/security.md lists the limits."""

MEMORY_LIMIT_BYTES = 768 * 2**20  # The address space that student code may add to a worker.
MAX_RESPONSE_BYTES = 8 * 2**20
MAX_OUTPUT_VALUES = 100_000  # Numbers in the result of one call.
MAX_NESTING_DEPTH = 8  # Of lists in the result of one call.
MAX_CAPTURED_CHARACTERS = 2_000
MAX_MESSAGE_CHARACTERS = 500
MAX_STACK_FRAMES = 20
# A call that stays in one `while` loop for the longer of these is a hang.
MIN_HANG_SECONDS = 1.0
HANG_REFERENCE_MULTIPLIER = 1000  # Times the reference's slowest call.

# Libraries that are slow to import -> the modules that a zygote may preload.
PRELOADABLE_LIBRARIES = {
    "scipy": ("scipy.optimize", "scipy.special", "scipy.linalg", "scipy.spatial", "scipy.io", "scipy.stats"),
    "matplotlib": ("matplotlib.pyplot",),
    "sklearn": ("sklearn.metrics", "sklearn.svm", "sklearn.linear_model", "sklearn.preprocessing"),
    "pandas": ("pandas",),
}
PRELOADABLE_MODULES = frozenset(*modules for modules in PRELOADABLE_LIBRARIES.values())
