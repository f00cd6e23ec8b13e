"""Abstract calls: each function is analyzed with the arguments and the enclosing loops of its call site."""

import ast
from dataclasses import dataclass

from grader.engine.rules.budget import Budget
from grader.engine.rules.library_calls import LibraryCaller
from grader.engine.rules.modules import ModuleIndex
from grader.engine.rules.values import (
    ANY_ARGUMENTS,
    UNKNOWN,
    Arguments,
    Class,
    Constant,
    Container,
    Function,
    Instance,
    LibraryName,
    Location,
    Partial,
    Scope,
    Values,
    Vectorized,
    wrap_value,
)


@dataclass
class _Frame:
    function: Function
    call: ast.Call | None
    recursion_location: Location | None = None


class Tracer(LibraryCaller):
    def __init__(self, modules: ModuleIndex, budget: Budget) -> None:
        super().__init__(modules, budget)
        self._frames: list[_Frame] = []
        self._results: dict[tuple[Function, Arguments, int, bool], Values] = {}
        self._current_call: ast.Call | None = None

    def evaluate_call(self, node: ast.Call, scope: Scope) -> Values:
        location = scope.locate_node(node)
        receivers = UNKNOWN
        if isinstance(node.func, ast.Attribute):
            receivers = self.evaluate_expression(node.func.value, scope)
            callees = self.get_attribute(receivers, node.func.attr, location)
        else:
            callees = self.evaluate_expression(node.func, scope)
        arguments = self.evaluate_arguments(node, scope)
        if isinstance(node.func, ast.Attribute) and callees == UNKNOWN:
            return self.call_data_method(receivers, node.func.attr, arguments, location)
        for callee in callees:
            if isinstance(callee, LibraryName) and (results := self.call_in_scope(callee.name, arguments, node, scope)):
                return results
        self._current_call = node
        return self.call_values(callees, arguments, location)

    def call_values(self, callees: Values, arguments: Arguments, location: Location | None) -> Values:
        return frozenset({*self._call_value(callee, arguments, location) for callee in callees})

    def _call_value(self, callee: object, arguments: Arguments, location: Location | None) -> Values:
        self.budget.charge_steps(1 + len(arguments.positional) + len(arguments.keywords))
        match callee:
            case Function():
                return self._call_function(callee, arguments, location)
            case LibraryName():
                return self.call_library(callee, arguments, location)
            case Partial(functions, bound):
                positional, keywords = bound.positional + arguments.positional, bound.keywords + arguments.keywords
                return self.call_values(
                    functions, Arguments(positional, keywords, bound.is_open or arguments.is_open), location
                )
            case Vectorized(wrapper, functions):
                with self.trace.enter_loop(f"`{wrapper.name}`", wrapper.origin):
                    self.call_values(functions, ANY_ARGUMENTS, location or wrapper.origin)
                return UNKNOWN
            case Class():
                instance = wrap_value(Instance(callee))
                for name, method_arguments in (("__init__", arguments), ("__post_init__", ANY_ARGUMENTS)):
                    self.call_values(self.get_attribute(instance, name, location) - UNKNOWN, method_arguments, location)
                return instance
            case Instance():
                return self.call_values(
                    self.get_attribute(wrap_value(callee), "__call__", location), arguments, location
                )
        return self.call_unknown(arguments, location)

    def _call_function(self, function: Function, arguments: Arguments, location: Location | None) -> Values:
        frame = _Frame(function, self._current_call)
        self._current_call = None
        for index, active_frame in enumerate(self._frames):
            if active_frame.function is function:
                # Recursion is a loop if it steps through the data. `return f(X[None])[0]` only normalizes an argument.
                if any(self._is_step(caller.call) for caller in [*self._frames[index + 1 :], frame]):
                    active_frame.recursion_location = location
                return UNKNOWN
        if not location:
            arguments = Arguments(
                tuple(map(_hide_provided_names, arguments.positional)),
                tuple((name, _hide_provided_names(values)) for name, values in arguments.keywords),
                arguments.is_open,
            )
        key = function, arguments, len(self.trace.open_loops), self.trace.is_loading
        if key not in self._results:
            self._frames.append(frame)
            results = self._execute_function(function, arguments)
            if frame.recursion_location:
                with self.trace.enter_loop("recursion", frame.recursion_location):
                    results |= self._execute_function(function, _forget_constants(arguments))
            self._frames.pop()
            self._results[key] = _hide_provided_names(results) if function.scope.module.is_provided else results
        return self._results[key]

    def _execute_function(self, function: Function, arguments: Arguments) -> Values:
        scope = function.scope.create_child(is_function=True)
        # A local variable hides a global one even where no assignment to it has been seen.
        body = [] if isinstance(function.node, ast.Lambda) else function.node.body
        local_names = (*self.list_bound_names(statement) for statement in body)
        scope.variables = dict.fromkeys(local_names, UNKNOWN) | self._bind_parameters(function, arguments)
        scope.receivers = arguments.get_positional(0)
        if isinstance(function.node, ast.Lambda):
            return self.evaluate_expression(function.node.body, scope)
        can_fall_through = self.execute_block(function.node.body, scope)
        return scope.results | UNKNOWN if can_fall_through or not scope.results else scope.results

    def _bind_parameters(self, function: Function, arguments: Arguments) -> dict[str, Values]:
        signature = function.node.args
        names = [parameter.arg for parameter in signature.posonlyargs + signature.args]
        defaults = dict(zip(reversed(names), reversed(signature.defaults))) | {
            parameter.arg: default for parameter, default in zip(signature.kwonlyargs, signature.kw_defaults) if default
        }
        keywords = dict(arguments.keywords)
        variables = dict(zip(names, arguments.positional))
        for name in [*names[len(variables) :], *(parameter.arg for parameter in signature.kwonlyargs)]:
            self.budget.charge_steps()
            if name in keywords:
                variables[name] = keywords.pop(name)
            elif name in defaults:
                with self.trace.enter_loading():
                    default = self.evaluate_expression(defaults[name], function.scope)
                variables[name] = default | UNKNOWN if arguments.is_open else default
            else:
                variables[name] = UNKNOWN
        if signature.vararg:
            items = UNKNOWN.union(*arguments.positional[len(names) :])
            variables[signature.vararg.arg] = wrap_value(Container({None: items}))
        if signature.kwarg:
            mapping = Container({Constant(name): values for name, values in keywords.items()}, not arguments.is_open)
            variables[signature.kwarg.arg] = wrap_value(mapping)
        return variables

    def _is_step(self, call: ast.Call | None) -> bool:
        """Whether an argument of `call` is like `X[1:]`, `index + 1` or `n // 2`."""
        for node in ast.walk(call) if call else ():
            self.budget.charge_steps()
            match node:
                case ast.Slice(lower, upper, step) if lower or upper or step:
                    return True
                case ast.BinOp(_, ast.Add() | ast.Sub() | ast.FloorDiv(), ast.Constant(int())):
                    return True
        return False


def _hide_provided_names(values: Values) -> Values:
    """A library function that a driver or `utils` hands to the student's code is not the student's choice."""
    provided = {value for value in values if isinstance(value, LibraryName) and not value.origin}
    return (values - provided) | UNKNOWN if provided else values


def _forget_constants(arguments: Arguments) -> Arguments:
    positional = tuple(values | UNKNOWN for values in arguments.positional)
    return Arguments(positional, tuple((name, values | UNKNOWN) for name, values in arguments.keywords), is_open=True)
