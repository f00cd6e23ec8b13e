"""The effect of calling a library: loops in disguise, callbacks, and access by a name in a string."""

import ast
from contextlib import suppress

from grader.engine.rules.names import NameResolver
from grader.engine.rules.values import (
    ANY_ARGUMENTS,
    UNKNOWN,
    Arguments,
    Constant,
    Container,
    Descriptor,
    Instance,
    LibraryName,
    Location,
    Partial,
    Product,
    Scope,
    Super,
    Values,
    Vectorized,
    get_constant,
    get_items,
    list_strings,
    select_functions,
    wrap_value,
)

_LOOPS = {
    *("builtins.map", "builtins.filter", "functools.reduce", "numpy.apply_along_axis", "numpy.ma.apply_along_axis"),
    *(f"itertools.{name}" for name in ("starmap", "accumulate", "filterfalse", "takewhile", "dropwhile")),
}
# These are loops only if they are given a Python function, which they call for each item or pair.
_CALLBACK_LOOP_DEPTHS = {
    **dict.fromkeys(["builtins.sorted", "builtins.min", "builtins.max"], 1),
    **dict.fromkeys(["scipy.spatial.distance.cdist", "scipy.spatial.distance.pdist"], 2),
}
_LOOP_METHODS = ("apply", "applymap", "map", "imap", "starmap")  # Of pandas objects and of pools.
_VECTORIZERS = ("numpy.vectorize", "numpy.frompyfunc")
_COMBINATIONS = ("itertools.combinations", "itertools.combinations_with_replacement", "itertools.permutations")
_ITERATOR_WRAPPERS = {f"builtins.{name}" for name in ("list", "tuple", "iter", "reversed")} | {"tqdm.tqdm"}
_INSPECTORS = {f"builtins.{name}" for name in ("callable", "hasattr", "id", "isinstance", "print", "repr", "str")} | {
    "functools.wraps"
}
_DESCRIPTOR_KINDS = {
    "builtins.staticmethod": "staticmethod",
    "builtins.classmethod": "classmethod",
    "builtins.property": "property",
    "functools.cached_property": "property",
}
_MAX_PRODUCT_DEPTH = 20


class LibraryCaller(NameResolver):
    def call_library(self, callee: LibraryName, arguments: Arguments, location: Location | None) -> Values:
        name, first_argument = callee.name, arguments.get_positional(0)
        self.trace.record_names(wrap_value(callee), location)
        if results := self._call_reflection(name, arguments, location):
            return results
        if name in _VECTORIZERS:
            functions = dict(arguments.keywords).get("pyfunc", first_argument)
            # Without a function, as in `@np.vectorize(otypes=[float])`, it returns a decorator.
            has_function = arguments.positional or functions != UNKNOWN
            return wrap_value(Vectorized(callee, functions) if has_function else callee)
        if name == "functools.partial":
            return wrap_value(
                Partial(first_argument, Arguments(arguments.positional[1:], arguments.keywords, arguments.is_open))
            )
        if name in _DESCRIPTOR_KINDS:
            return wrap_value(Descriptor(_DESCRIPTOR_KINDS[name], first_argument))
        if name in _ITERATOR_WRAPPERS:
            return first_argument
        if name == "builtins.enumerate":
            pair = Container({Constant(0): UNKNOWN, Constant(1): get_items(first_argument)})
            products = {value for value in first_argument if isinstance(value, Product)}
            return wrap_value(Container({None: wrap_value(pair)})) | products
        if name in _INSPECTORS:
            return UNKNOWN
        product_depth = _get_product_depth(name, arguments)
        depth = product_depth or _get_loop_depth(name, arguments)
        with self.trace.enter_loop(f"`{name.removeprefix('builtins.')}`", location or callee.origin, depth):
            results = self.call_unknown(arguments, location)
        return wrap_value(Product(product_depth)) if product_depth else results

    def call_unknown(self, arguments: Arguments, location: Location | None) -> Values:
        """Code that is not analyzed uses its arguments, and calls those that are functions."""
        all_values = UNKNOWN.union(*arguments.list_values())
        self.trace.record_names(all_values, location)
        if self.trace.is_loading:  # At the top level, `f = decorate(f)` is a wrapper.
            return UNKNOWN | select_functions(arguments.get_positional(0))
        self.call_values(select_functions(all_values), ANY_ARGUMENTS, location)
        return UNKNOWN

    def call_data_method(self, receivers: Values, name: str, arguments: Arguments, location: Location | None) -> Values:
        """Call a method of an object whose class is not the student's."""
        containers = [receiver for receiver in receivers if isinstance(receiver, Container)]
        if containers and name in ("append", "add"):
            for container in containers:
                container.add_items(UNKNOWN, arguments.get_positional(0))
            return UNKNOWN
        if containers and name == "get":
            return get_items(receivers, arguments.get_positional(0))
        if containers and name == "values":
            return receivers
        function = dict(arguments.keywords).get("func", arguments.get_positional(0))
        is_callable = select_functions(function) or any(isinstance(value, LibraryName) for value in function)
        with self.trace.enter_loop(f"`.{name}`", location, 1 if name in _LOOP_METHODS and is_callable else 0):
            return self.call_unknown(arguments, location)

    def call_in_scope(self, name: str, arguments: Arguments, node: ast.Call, scope: Scope) -> Values:
        """Call a function whose result depends on the caller's scope. Return no values for any other function."""
        location, strings = scope.locate_node(node), list_strings(arguments.get_positional(0))
        match name:
            case "builtins.super":
                return _create_super(scope)
            case "importlib.import_module" | "builtins.__import__" | "importlib.__import__" if strings:
                has_fromlist = len(arguments.positional) > 3 or "fromlist" in dict(arguments.keywords)
                is_submodule = name == "importlib.import_module" or has_fromlist
                module_names = strings if is_submodule else [string.partition(".")[0] for string in strings]
                self.trace.record_names(wrap_value(LibraryName(name, None)), location)
                return frozenset({*self.import_module(module, (), scope.module, location) for module in module_names})
            case "builtins.eval" | "builtins.exec" if strings:
                self.trace.record_names(wrap_value(LibraryName(name, None)), location)
                return frozenset({*self._evaluate_source(source, node, scope) for source in strings})
        return frozenset()

    def _evaluate_source(self, source: str, call: ast.Call, scope: Scope) -> Values:
        with suppress(SyntaxError, ValueError):
            tree = self.budget.parse_source(source)
            for node in ast.walk(tree):
                ast.copy_location(node, call)
            if len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr):
                return self.evaluate_expression(tree.body[0].value, scope)
            self.execute_block(tree.body, scope)
        return UNKNOWN

    def _call_reflection(self, name: str, arguments: Arguments, location: Location | None) -> Values:
        owners, attribute_names = arguments.get_positional(0), list_strings(arguments.get_positional(1))
        match name:
            case "builtins.getattr":
                attributes = (self.get_attribute(owners, attribute, location) for attribute in attribute_names)
                return frozenset({*values for values in attributes}) or UNKNOWN
            case "builtins.setattr":
                for attribute_name in attribute_names:
                    self.set_attribute(owners, attribute_name, arguments.get_positional(2))
                return UNKNOWN
            case "builtins.vars":
                return self.get_attribute(owners, "__dict__", location)
            case "builtins.type":
                return frozenset(owner.owner for owner in owners if isinstance(owner, Instance)) or UNKNOWN
        return frozenset()


def _create_super(scope: Scope) -> Values:
    while scope.parent:
        if scope.parent.owner:
            return wrap_value(Super(scope.parent.owner, scope.receivers))
        scope = scope.parent
    return UNKNOWN


def _get_loop_depth(name: str, arguments: Arguments) -> int:
    if name in _LOOPS:
        # `map(np.asarray, (X, y))` abbreviates two calls, and does not iterate over the data.
        is_abbreviation = all(
            isinstance(value, Container) and value.is_literal for value in arguments.get_positional(1)
        )
        products = (value for value in arguments.get_positional(1) if isinstance(value, Product))
        return 0 if is_abbreviation else max((product.depth for product in products), default=1)
    return _CALLBACK_LOOP_DEPTHS.get(name, 0) if any(map(select_functions, arguments.list_values())) else 0


def _get_product_depth(name: str, arguments: Arguments) -> int:
    """Return the number of nested loops that the call replaces, or 0 if it is not a product of iterables."""
    keywords = dict(arguments.keywords)
    if name in ("itertools.product", "numpy.ndindex"):
        factor_count, repetitions = max(len(arguments.positional), 1), keywords.get("repeat", UNKNOWN)
    elif name in _COMBINATIONS:
        factor_count, repetitions = 1, keywords.get("r", arguments.get_positional(1))
    else:
        return 0
    constant = get_constant(repetitions)
    repeat_count = constant.value if constant and isinstance(constant.value, int) else 1
    return min(factor_count * repeat_count, _MAX_PRODUCT_DEPTH)
