"""dualring's own analyses of Python code. Usage: NAME [FILE...]. Prints a JSON list of issues."""

import ast
import json
import os
import re
import sys

TEST_PATH = re.compile(r"(^|/)(tests?/|test_[^/]*$|[^/]*_test\.py$|conftest\.py$)")
NOT_SOURCE = re.compile(r"^(\..*|node_modules|build|dist|site-packages|__pycache__|tests?|docs?)$")
BLOCKING = re.compile(
    r"time\.sleep|urllib\.request\.urlopen|os\.(system|wait|waitpid)|socket\.create_connection"
    r"|(requests|httpx)\.(get|post|put|patch|delete|head|options|request)"
    r"|subprocess\.(run|call|check_call|check_output|getoutput|getstatusoutput)"
)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def read(path):
    with open(path, "rb") as source:
        return source.read()


def parse(text):
    """What does not parse is for the linter and the tests to report."""
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.parse("")


def run_directly(node):
    """The nodes that run when the body of `node` does: no inner function, no typing-only block."""
    pending = list(node.body)
    while pending:
        inner = pending.pop()
        if isinstance(inner, ast.If) and re.search("TYPE_CHECKING|__main__", ast.dump(inner.test)):
            pending.extend(inner.orelse)
        elif not isinstance(inner, FUNCTIONS):
            yield inner
            pending.extend(ast.iter_child_nodes(inner))


def dotted(node, aliases):
    if isinstance(node, ast.Attribute):
        return dotted(node.value, aliases) + "." + node.attr
    return aliases.get(getattr(node, "id", None), "?")


def async_blocking(paths):
    for path in paths:
        text = read(path)
        if b"async" not in text or TEST_PATH.search(path):
            continue
        tree, rows, aliases = parse(text), text.splitlines(), {}
        for node in ast.walk(tree):
            for name in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else []:
                if isinstance(node, ast.ImportFrom):
                    full = "%s%s.%s" % ("." * node.level, node.module, name.name)
                else:
                    full = name.name if name.asname else name.name.split(".")[0]
                aliases[name.asname or name.name.split(".")[0]] = full
        for function in (n for n in ast.walk(tree) if isinstance(n, ast.AsyncFunctionDef)):
            for call in (n for n in run_directly(function) if isinstance(n, ast.Call)):
                name = dotted(call.func, aliases)
                if BLOCKING.fullmatch(name) and b"noqa" not in rows[call.lineno - 1]:
                    yield dict(
                        file=path,
                        line=call.lineno,
                        rule="blocking-call-in-async",
                        message="%s blocks the event loop" % name,
                        suggestion="await its async counterpart, or use asyncio.to_thread",
                    )


def modules():
    """The project's modules by name, without those of environments and inner projects."""
    found = {}
    for folder, folders, files in os.walk("."):
        if folder != "." and {"pyvenv.cfg", "pyproject.toml", "conda-meta"} & {*files, *folders}:
            folders[:] = []
            continue
        folders[:] = sorted(name for name in folders if not NOT_SOURCE.match(name))
        parts = folder.split(os.sep)[1:]
        if parts[:1] == ["src"] and not os.path.exists("src/__init__.py"):
            parts = parts[1:]
        for file in (name for name in files if name.endswith(".py")):
            name = ".".join(parts + ([] if file == "__init__.py" else [file[:-3]]))
            if name and name not in getattr(sys, "stdlib_module_names", ()):
                found[name] = os.path.normpath(os.path.join(folder, file))
    return found


def imports_of(module, path, known):
    package = module.split(".") if path.endswith("__init__.py") else module.split(".")[:-1]
    for node in run_directly(parse(read(path))):
        if isinstance(node, ast.Import):
            targets = [name.name for name in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else []
            origin = ".".join(above + ([node.module] if node.module else []))
            names = ["%s.%s" % (origin, name.name) for name in node.names]
            targets = [name if name in known else origin for name in names]
        else:
            continue
        # A module's own packages are loaded before it in any case.
        for target in targets:
            if target in known and not (module + ".").startswith(target + "."):
                yield target, node.lineno


def components(graph):
    """Each module's strongly connected component, by Kosaraju's method without recursion."""
    order, seen = [], set()
    for start in graph:
        stack = [] if start in seen else [(start, iter(graph[start]))]
        seen.add(start)
        while stack:
            target = next((t for t in stack[-1][1] if t not in seen), None)
            if target is None:
                order.append(stack.pop()[0])
            else:
                seen.add(target)
                stack.append((target, iter(graph[target])))
    users = {module: [] for module in graph}
    for module, targets in graph.items():
        for target in targets:
            users[target].append(module)
    component = {}
    for leader in reversed(order):
        pending = [leader]
        while pending:
            module = pending.pop()
            if module not in component:
                component[module] = leader
                pending.extend(users[module])
    return component


def import_cycles(_paths):
    known = modules()
    graph = {name: dict(imports_of(name, path, known)) for name, path in known.items()}
    component = components(graph)
    for module, targets in graph.items():
        for target, line in targets.items():
            if component[target] == component[module]:
                yield dict(
                    file=known[module],
                    line=line,
                    rule="circular-dependency",
                    message="This import is part of a cycle\n%s leads back to %s" % (target, module),
                    suggestion="move what both modules need into a third",
                )


if __name__ == "__main__":
    analysis = {"async-blocking": async_blocking, "import-cycles": import_cycles}[sys.argv[1]]
    json.dump(list(analysis(sys.argv[2:])), sys.stdout)
