"""Synthetic ex2 solutions whose coding styles are drawn independently."""

import random

STYLE_CHANGE_PROBABILITY = 0.1


class SolutionGenerator:
    """Generates one student's solution. Style options follow a Zipf distribution with exponent `zipf_exponent`."""

    def __init__(self, rng: random.Random, zipf_exponent: float) -> None:
        self.rng = rng
        self.zipf_exponent = zipf_exponent
        self.option_indices: dict[str, int] = {}
        self.lines: list[str] = []

    def choose_style(self, style_key: str, *options: str) -> str:
        """Return one of `options`, usually at the same index as the previous choice for `style_key`."""
        if style_key not in self.option_indices or self.rng.random() < STYLE_CHANGE_PROBABILITY:
            weights = [rank**-self.zipf_exponent for rank in range(1, len(options) + 1)]
            self.option_indices[style_key] = self.rng.choices(range(len(options)), weights)[0]
        return options[self.option_indices[style_key]]

    def emit_lines(self, text: str) -> None:
        self.lines += [f"    {line}" for line in text.split("\n") if line]

    def maybe_extract_variable(self, name: str, expression: str, *, prefer_variable: bool = False) -> str:
        """Return `expression` in parentheses, or emit its assignment to `name` and return `name`."""
        options = ("variable", "inline") if prefer_variable else ("inline", "variable")
        if self.choose_style(f"extract {name}", *options) == "inline":
            return f"({expression})"
        self.emit_lines(f"{name} = {expression}")
        return name

    def format_dot_product(self, left: str, right: str) -> str:
        return self.choose_style(
            "dot",
            f"np.dot({left}, {right})",
            f"({left} @ {right})",
            f"{left}.dot({right})",
            f"np.matmul({left}, {right})",
        )

    def format_sum(self, terms: str) -> str:
        return self.choose_style("sum", f"np.sum({terms})", f"({terms}).sum()", f"sum({terms})")

    def format_mean(self, sum_expression: str) -> str:
        templates = (
            "(1 / m) * ({})",
            "({}) / m",
            "1 / m * ({})",
            "(1.0 / m) * ({})",
            "({}) * (1 / m)",
            "({}) / float(m)",
        )
        return self.choose_style("mean", *templates).format(sum_expression)

    def emit_example_count(self) -> None:
        self.emit_lines(
            self.choose_style("m", "m = y.size", "m = len(y)", "m = X.shape[0]", "m, n = X.shape", "m = y.shape[0]")
        )

    def build_hypothesis(self) -> str:
        z = self.choose_style(
            "z",
            self.format_dot_product("X", "theta"),
            self.format_dot_product("theta", "X.T"),
            self.format_dot_product("X", "theta.T"),
        )
        return self.maybe_extract_variable("h", f"sigmoid({self.maybe_extract_variable('z', z)})", prefer_variable=True)

    def emit_sigmoid(self) -> None:
        self.emit_lines(
            self.choose_style("array", "", "z = np.array(z)", "z = np.asarray(z)", "z = np.asarray(z, dtype=float)")
        )
        exponential = self.choose_style(
            "exp", "np.exp(-z)", "np.exp(-1 * z)", "np.e ** (-z)", "np.power(np.e, -z)", "1 / np.exp(z)"
        )
        one_literal = self.choose_style("one", "1", "1.0")
        denominator = self.maybe_extract_variable(
            "below", self.choose_style("order", f"{one_literal} + {exponential}", f"{exponential} + {one_literal}")
        )
        value = self.choose_style(
            "invert",
            f"{one_literal} / {denominator}",
            f"{denominator} ** -1",
            f"np.divide({one_literal}, {denominator})",
        )
        self.emit_lines(f"return {self.maybe_extract_variable('g', value, prefer_variable=True)}")

    def emit_cost_and_gradient(self) -> None:
        if self.choose_style("loop", "no", "no", "yes") == "yes":
            self.emit_iterative_cost()
        else:
            self.emit_vectorized_cost()

    def emit_iterative_cost(self) -> None:
        row = self.choose_style("row", "X[i]", "X[i, :]")
        self.emit_lines(self.choose_style("zero", "J = 0", "J = 0.0"))
        self.emit_lines(self.choose_style("zeros", "grad = np.zeros(theta.shape)", "grad = np.zeros(len(theta))"))
        self.emit_lines(f"for i in {self.choose_style('range', 'range(m)', 'range(0, m)', 'range(len(y))')}:")
        z = self.choose_style("inner", self.format_dot_product(row, "theta"), self.format_sum(f"{row} * theta"))
        self.emit_lines(f"    h = sigmoid({z})")
        cost_template = self.choose_style("add", "J += -{} - {}", "J = J - {} - {}", "J -= {} + {}")
        self.emit_lines("    " + cost_template.format("y[i] * np.log(h)", "(1 - y[i]) * np.log(1 - h)"))
        elementwise_update = "for j in range(len(theta)):\n        grad[j] += (h - y[i]) * X[i, j]"
        self.emit_lines("    " + self.choose_style("step", f"grad += (h - y[i]) * {row}", elementwise_update))
        self.emit_lines(f"J = {self.format_mean('J')}\ngrad = {self.format_mean('grad')}")

    def emit_vectorized_cost(self) -> None:
        h = self.build_hypothesis()
        factor_pairs = [("y", f"np.log({h})"), ("(1 - y)", f"np.log(1 - {h})")]
        uses_dot_product = self.choose_style("terms", "product", "dot") == "dot"
        product_template = self.choose_style("product", "{0} * {1}", "np.multiply({0}, {1})", "{1} * {0}")
        format_term = self.format_dot_product if uses_dot_product else product_template.format
        terms = [format_term(*factors) for factors in factor_pairs]
        if self.choose_style("split", "no", "yes") == "yes":
            self.emit_lines(f"term1 = {terms[0]}\nterm2 = {terms[1]}")
            terms = ["term1", "term2"]
        loss = self.choose_style("sign", "-{} - {}", "-({} + {})", "-1 * ({} + {})").format(*terms)
        total_loss = loss if uses_dot_product else self.format_sum(self.maybe_extract_variable("losses", loss))
        self.emit_lines(f"J = {self.format_mean(total_loss)}")
        error = self.maybe_extract_variable("error", f"{h} - y")
        total_gradient = self.choose_style(
            "gradient",
            self.format_dot_product("X.T", error),
            self.format_dot_product(error, "X"),
            self.format_dot_product("X.transpose()", error),
            f"np.sum({error}[:, None] * X, axis=0)",
        )
        self.emit_lines(f"grad = {self.format_mean(total_gradient)}")

    def emit_cost_function(self) -> None:
        self.emit_example_count()
        self.emit_cost_and_gradient()
        self.emit_lines("return J, grad")

    def emit_predict(self) -> None:
        h = self.build_hypothesis()
        loop = f"p = np.zeros(X.shape[0])\nfor i in range(len(p)):\n    if {h}[i] >= 0.5:\n        p[i] = 1"
        templates = [f"p = ({h} >= 0.5).astype(int)", f"p = {h} >= 0.5", f"p = np.where({h} >= 0.5, 1, 0)", loop]
        templates += [f"p = np.zeros(len(X))\np[{h} >= 0.5] = 1", f"p = [1 if v >= 0.5 else 0 for v in {h}]"]
        self.emit_lines(self.choose_style("label", *templates, loop + "\n    else:\n        p[i] = 0") + "\nreturn p")

    def emit_regularized_cost_function(self) -> None:
        self.emit_example_count()
        if self.choose_style("reuse", "no", "yes") == "yes":
            self.emit_lines("J, grad = costFunction(theta, X, y)")
        else:
            self.emit_cost_and_gradient()
        theta_copy = self.choose_style("copy", "", "theta.copy()", "np.copy(theta)", "np.array(theta)")
        weights, gradient_target = ("temp", "grad") if theta_copy else ("theta[1:]", "grad[1:]")
        self.emit_lines(f"temp = {theta_copy}\ntemp[0] = 0" if theta_copy else "")
        sum_of_squares = self.format_sum(
            self.choose_style("square", f"{weights} ** 2", f"np.square({weights})", f"np.power({weights}, 2)")
        )
        sum_of_squares = self.choose_style("norm", sum_of_squares, self.format_dot_product(weights, weights))
        penalty_template = self.choose_style(
            "scale", "lambda_ / (2 * m) * {}", "lambda_ * {} / (2 * m)", "0.5 * lambda_ / m * {}"
        )
        increment_template = self.choose_style("increment", "{0} = {0} + {1}", "{0} += {1}")
        self.emit_lines(
            increment_template.format(
                "J", self.maybe_extract_variable("penalty", penalty_template.format(sum_of_squares))
            )
        )
        self.emit_lines(
            increment_template.format(
                gradient_target,
                self.choose_style("penalty gradient", f"(lambda_ / m) * {weights}", f"lambda_ * {weights} / m"),
            )
        )
        self.emit_lines("return J, grad")

    def generate_source(self) -> str:
        self.lines = ["import numpy as np"]
        body_emitters = {
            "sigmoid(z)": self.emit_sigmoid,
            "costFunction(theta, X, y)": self.emit_cost_function,
            "predict(theta, X)": self.emit_predict,
            "costFunctionReg(theta, X, y, lambda_)": self.emit_regularized_cost_function,
        }
        for signature, emit_body in body_emitters.items():
            self.lines.append(f"def {signature}:")
            emit_body()
        return "\n".join(self.lines) + "\n"
