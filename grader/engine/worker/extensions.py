"""Execution of an `ExtensionRequest`: code of the grader that arrives with the request that needs it."""

import marshal
import sys
from types import ModuleType

from grader.engine.protocol.request import ExtensionRequest
from grader.engine.worker.executor import CallExecutor


def call_extension(request: ExtensionRequest, executor: CallExecutor) -> object:
    # The modules are in dependency order, so each import statement finds its module in `sys.modules`.
    for name, code in marshal.loads(request.modules).items() if request.modules else ():
        if name not in sys.modules:
            sys.modules[name] = module = ModuleType(name)
            exec(code, vars(module))
    module_name, _, function_name = request.function_path.partition(":")
    return getattr(sys.modules[module_name], function_name)(executor.importer, **request.arguments)
