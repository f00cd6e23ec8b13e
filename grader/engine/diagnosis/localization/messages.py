"""What the feedback says about a fault. It names the kind of problem, and never the edit that repairs it."""

from grader.engine.mutation import EditKind

EDIT_MESSAGES = {
    EditKind.OPERATOR: "check the operator in `{}`",
    EditKind.COMPARISON: "check the comparison in `{}`",
    EditKind.OPERAND_ORDER: "check the order of the values in `{}`",
    EditKind.GROUPING: "check the parentheses in `{}`",
    EditKind.SIGN: "check the sign of `{}`",
    EditKind.CONSTANT: "check the constant `{}`",
    EditKind.CONSTANT_TO_VARIABLE: "the constant `{}` should depend on the input",
    EditKind.VARIABLE: "check whether `{}` is the right variable",
    EditKind.SIZE: "check which size `{}` measures",
    EditKind.FUNCTION: "check which function `{}` calls",
    EditKind.INDEX: "check the index in `{}`",
    EditKind.AXIS: "check the axis in `{}`",
    EditKind.TRANSPOSE: "check the orientation of `{}`",
    EditKind.OFF_BY_ONE: "look for an off-by-one error in `{}`",
    EditKind.ACCUMULATION: "check whether `{}` should keep the previous value",
    EditKind.INDENTATION: "check whether `{}` belongs in the loop",
    EditKind.ADD_FACTOR: "`{}` is off by a factor",
    EditKind.ADD_TERM: "`{}` lacks a term",
    EditKind.ADD_POWER: "check the power of `{}`",
    EditKind.ADD_CALL: "`{}` needs one more step before it is used",
    EditKind.ADD_SLICE: "check which entries of `{}` are needed",
    EditKind.ADD_COPY: "`{}` shares its data with an array that changes later",
    EditKind.ADD_RETURN: "the value of `{}` is discarded",
    EditKind.REMOVE_OPERAND: "check whether every operand of `{}` belongs there",
    EditKind.REMOVE_CALL: "check whether the call `{}` belongs there",
    EditKind.REMOVE_SUBSCRIPT: "check which entries `{}` selects",
    EditKind.REMOVE_KEYWORD: "check the keyword arguments of `{}`",
    EditKind.REMOVE_STATEMENT: "check whether the statement `{}` belongs there",
}
_MAX_NAMES = 6


def describe_correct_variables(names: list[str]) -> str:
    """Return a sentence, or an empty string if `names` has no valid name."""
    names = [name for name in names if name.removeprefix("self.").isidentifier() and len(name) < 40][-_MAX_NAMES:]
    if len(names) < 2:
        return "".join(f"The first value of {name} is right." for name in names)
    return f"The first values of {', '.join(names[:-1])} and {names[-1]} are right."
