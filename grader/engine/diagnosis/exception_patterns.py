"""What common exceptions in numerical code mean. The first matching pattern is used.

An advice states only what the message and the line confirm.
"""

from typing import NamedTuple


class ExceptionPattern(NamedTuple):
    mistake_id: str
    exception_regex: str  # Searched for in "ExceptionName: message".
    advice: str
    line_regex: str = ""  # Searched for in the line that raised the exception, without strings and comments.
    applies_to_drivers: bool = False


EXCEPTION_PATTERNS = [
    ExceptionPattern(
        "reads-input",
        "^EOFError",
        "Graded code has no standard input. The function receives all that it needs as arguments.",
        line_regex="input|stdin",
    ),
    ExceptionPattern("exits", "^(SystemExit|OsExit)", "It ends the program. Return the result instead."),
    ExceptionPattern(
        "octave-syntax",
        "^SyntaxError",
        "This is Octave. In NumPy `*` and `/` are element-wise, `**` is a power, `@` is the matrix product and "
        "`.T` is the transpose.",
        line_regex=r"(?<!\d)\.[*/^]|[\w)]'(?!\w)|^end\w*;?$|~=|&&|\|\||^%",
    ),
    ExceptionPattern(
        "syntax-error", "^(Syntax|Indentation|Tab)Error", "Python cannot parse this line, or the one before it."
    ),
    ExceptionPattern(
        "caret-for-power",
        r"bitwise_xor|operand type\(s\) for \^|operand \d does not have enough dimensions|for @: 'int'",
        "`^` is not a power or an inverse in Python. Write `**` for a power, and np.linalg.inv for an inverse.",
        line_regex=r"\^ *\(? *-",
    ),
    ExceptionPattern(
        "caret-for-power", r"bitwise_xor|operand type\(s\) for \^", "`^` is not a power in Python. Write `**`."
    ),
    ExceptionPattern(
        "start-not-flat",
        "'x0' must only have one dimension",
        "minimize needs a flat starting point. Start from a vector such as np.zeros(n + 1), not from a column.",
    ),
    ExceptionPattern(
        "round-brackets-index",
        "'(numpy.ndarray|list|tuple)' object is not callable",
        "Parentheses call a function, and this is an array, list or tuple. Index with square brackets, from 0.",
    ),
    ExceptionPattern(
        "number-called",
        r"'(int|float|numpy\.\w+)' object is not callable",
        "A number is followed by parentheses. Python reads that as a call, not as a product.",
    ),
    ExceptionPattern(
        "math-on-array",
        "only (size-1|length-1|0-dimensional) arrays",
        "The math module takes one number at a time. Use NumPy's function of the same name on arrays.",
        line_regex=r"math\.|(?<![\w.])(exp|log|sqrt)\(",
    ),
    ExceptionPattern(
        "array-as-number",
        "only (size-1|length-1|0-dimensional|integer scalar) arrays|setting an array element with a sequence",
        "An array or a tuple is used where one number belongs. Even an array of one value needs .item().",
    ),
    ExceptionPattern(
        "array-as-condition",
        "truth value of an array",
        "`if`, `and`, `or`, max and min need one truth value, and this is an array of them. Compare "
        "element-wise, with `&` and `|`, or use NumPy's functions.",
    ),
    ExceptionPattern(
        "star-for-matmul",
        r"could not be broadcast together with shapes \((?:\d+,)?(\d+),?\) \(\1,",
        "These shapes do not fit `*`, which multiplies element-wise. They would fit a matrix product, which is `@`.",
        line_regex=r"^[^*]*\*[^*]*$",
    ),
    ExceptionPattern(
        "matmul-shapes",
        r"matmul: Input operand \d does not have enough dimensions",
        "`@` needs an array on each side, and one side here is a single number.",
    ),
    ExceptionPattern(
        "matmul-shapes",
        "matmul: Input operand|not aligned",
        "In a matrix product, the columns on the left must match the rows on the right.",
    ),
    ExceptionPattern(
        "shape-mismatch",
        "could not be broadcast|could not broadcast|non-broadcastable|shape mismatch|boolean index did not",
        "These shapes do not match element-wise.",
    ),
    ExceptionPattern(
        "concatenate-shapes",
        "all the input array",
        "Arrays are joined along one axis and must match in all the others.",
    ),
    ExceptionPattern(
        "reshape-size",
        "cannot reshape array",
        "The number of entries must stay the same.",
    ),
    ExceptionPattern(
        "shape-as-arguments",
        r"Cannot interpret '\d+' as a data type",
        "A shape is one tuple, so it needs its own parentheses.",
    ),
    ExceptionPattern(
        "missing-axis",
        r"too many indices for array|^AxisError|axis \d+ is out of bounds for array",
        "The array has fewer axes than this line expects.",
    ),
    ExceptionPattern(
        "missing-axis",
        "tuple index out of range",
        "The array has fewer axes than this line expects. A flat vector's shape is (n,), which has one entry.",
        line_regex=r"\bshape(\(\w+\))?\[",
    ),
    ExceptionPattern(
        "index-past-end",
        r"index (\d+) is out of bounds for axis \d+ with size \1\b|(list|tuple|string|assignment) index out of range",
        "The index is past the end. Indices run from 0 to size - 1.",
    ),
    ExceptionPattern(
        "index-out-of-range",
        "is out of bounds for axis",
        "The index does not fit this axis.",
    ),
    ExceptionPattern(
        "float-index",
        "only integers, slices|must be of integer|cannot be interpreted as an integer|indices must be integers",
        "An index or size must be an integer. This one is a float, an array or another type.",
    ),
    ExceptionPattern(
        "integer-array",
        r"Cannot cast ufunc .* to dtype\('u?int|Integers to negative integer powers",
        "The array holds integers. Convert it to floats.",
    ),
    ExceptionPattern(
        "list-as-array",
        "(unsupported operand|bad operand|can only concatenate).*'?list|can't multiply sequence"
        "|'list' object has no|not tuple",
        "A list or tuple is used as an array. Convert it with np.array, or unpack what the call returned.",
    ),
    ExceptionPattern(
        "tuple-as-value",
        "operand.*'tuple'|'tuple' object has no",
        "A tuple is used as one value. Unpack it, or index it.",
    ),
    ExceptionPattern("tuple-as-value", "inhomogeneous shape", "Values of different shapes are used as one array."),
    ExceptionPattern(
        "none-used",
        "NoneType",
        "A value here is None, as is the result of a function without a `return`.",
        applies_to_drivers=True,
    ),
    ExceptionPattern(
        "signature",
        r"^TypeError: [\w.]+\(\) (takes|missing|got an)",
        "The arguments do not match the function's parameters. Its stub, utils.py or its library has the signature.",
        applies_to_drivers=True,
    ),
    ExceptionPattern(
        "unpack-count",
        "values to unpack|cannot unpack",
        "The number of names on the left differs from the values on the right.",
        applies_to_drivers=True,
    ),
    ExceptionPattern(
        "singular-matrix",
        "Singular matrix|must be square",
        "This matrix has no inverse.",
    ),
    ExceptionPattern(
        "numpy-prefix",
        "NameError: name '(zeros|ones|eye|sum|mean|std|exp|log|sqrt|size|pinv|inv|svd|repmat|numel|length"
        "|find|reshape|transpose|dot)'",
        "This is not built into Python. Look for it in NumPy, after `np.`.",
    ),
    ExceptionPattern(
        "import-missing", "NameError: name '(np|numpy|math|optimize|scipy|re)'", "Import it at the top of the file."
    ),
    ExceptionPattern(
        "octave-syntax", "NameError: name 'end'", "Python has no `end`. Leave it out of a slice; the last index is -1."
    ),
    ExceptionPattern(
        "optimiser-result",
        "OptimizeResult",
        "minimize returns an OptimizeResult. The solution is its attribute `x`.",
    ),
    ExceptionPattern(
        "optimiser-cost",
        "objective function must return a scalar",
        "minimize expects the function to return one number. If that returns the gradient too, pass jac=True.",
    ),
    ExceptionPattern(
        "undefined-name",
        "^(NameError|UnboundLocalError)",
        "At this line, the name is not an argument, has not been assigned, and is not imported.",
    ),
    ExceptionPattern(
        "module-missing",
        "^(ModuleNotFound|Import)Error",
        "It is not installed where this is graded, and is not a file of yours for this exercise. NumPy, SciPy and "
        "utils are always available.",
    ),
    ExceptionPattern(
        "file-access",
        "^(FileNotFound|Permission)Error",
        "Graded code can read no file but the exercise's own data, and has no network or other programs.",
    ),
    ExceptionPattern(
        "no-such-attribute",
        "^AttributeError",
        "The value before the dot has no attribute of that name.",
        applies_to_drivers=True,
    ),
    ExceptionPattern("division-by-zero", "^ZeroDivisionError", "A divisor here is 0."),
    ExceptionPattern(
        "endless-recursion", "^RecursionError", "The recursion does not end, or is deeper than Python allows."
    ),
]
