"""Records a test run for dualring: as a pytest plugin, or as a program that runs unittest."""

import json
import os
import re
import sys
import threading

# Taken out of the environment, so that a test which starts pytest itself reports nothing here.
_REQUEST = os.environ.pop("DUALRING_TEST_REQUEST", None)
REQUEST = {}
if _REQUEST:
    with open(_REQUEST, encoding="utf-8") as source:
        REQUEST = json.load(source)

tests = {}
errors = []
collected = []
hits = {path: set() for path in REQUEST.get("coverage") or []}
RANK = ["passed", "skipped", "expected-failure", "failed"]


def record(file, name, outcome, message="", line=None):
    """A test has several phases or subtests. The worst outcome stands."""
    old = tests.get((file, name))
    if old is None or RANK.index(outcome) > RANK.index(old["outcome"]):
        tests[file, name] = dict(file=file, name=name, outcome=outcome, message=message, line=line)


def trace(frame, event, _argument, real={}):
    name = frame.f_code.co_filename
    if name not in real:
        real[name] = hits.get(os.path.realpath(name))
    if real[name] is None:
        return None
    real[name].add(frame.f_lineno)
    return trace


def executable_lines(code):
    import dis

    lines = {line for _, line in dis.findlinestarts(code) if line}
    for inner in code.co_consts:
        if hasattr(inner, "co_code"):
            lines |= executable_lines(inner)
    return lines


def coverage():
    if not hits or sys.gettrace() is not trace:
        return None
    measured = {}
    for path, ran in hits.items():
        try:
            with open(path, "rb") as source:
                lines = executable_lines(compile(source.read(), path, "exec"))
        except (OSError, SyntaxError, ValueError):
            continue
        measured[path] = dict(covered=sorted(lines & ran), missed=sorted(lines - ran))
    return measured


def write_report(finished, pid=os.getpid(), open=open):
    if not REQUEST or os.getpid() != pid:
        return
    complete = finished and all(key in tests for key in collected)
    report = dict(tests=list(tests.values()), errors=errors, complete=complete, coverage=coverage())
    with open(REQUEST["report"], "w", encoding="utf-8") as target:
        json.dump(report, target)


if hits:
    threading.settrace(trace)
    sys.settrace(trace)


class PytestRecorder:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)

    def key(self, nodeid):
        file, _, name = nodeid.partition("::")
        return os.path.normpath(os.path.join(self.root, file)), name

    def pytest_collection_modifyitems(self, items):
        if REQUEST.get("only") is not None:
            wanted = {tuple(pair) for pair in REQUEST["only"]}
            items[:] = [item for item in items if self.key(item.nodeid) in wanted]

    def pytest_collection_finish(self, session):
        collected.extend(self.key(item.nodeid) for item in session.items)

    def pytest_collectreport(self, report):
        if report.failed:
            file = self.key(report.nodeid)[0] if report.nodeid else ""
            errors.append(dict(file=file, message=self.failure(report)))

    @staticmethod
    def failure(report):
        text = report.longreprtext
        marked = [row[1:].strip() for row in text.splitlines() if row.startswith("E ")]
        return "\n".join(marked[:12]) or text[-1500:]

    def pytest_runtest_logreport(self, report):
        line = report.location[1]
        if report.failed or report.outcome == "rerun":
            outcome, message = "failed", self.failure(report)
        elif hasattr(report, "wasxfail"):
            outcome, message = "expected-failure", str(report.wasxfail)
        elif report.skipped:
            reason = report.longrepr
            outcome, message = "skipped", str(reason[-1] if isinstance(reason, tuple) else reason)
        elif report.when == "call":
            outcome, message = "passed", ""
        else:
            return
        record(*self.key(report.nodeid), outcome, message, None if line is None else line + 1)

    def pytest_sessionfinish(self, exitstatus):
        write_report(int(exitstatus) in (0, 1, 5))


def pytest_load_initial_conftests(early_config):
    # pytest-cov would take the trace function over, and would fail a partial run for its floor.
    if hits or REQUEST.get("only") is not None:
        early_config.known_args_namespace.no_cov = True


def pytest_configure(config):
    if hits and getattr(config.option, "numprocesses", None):
        config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []
    if REQUEST and not tests and not collected:
        config.pluginmanager.register(PytestRecorder(config))


def import_roots():
    """The folders from which test modules are imported, each with its top-level test modules."""
    roots = {}
    for folder, folders, files in os.walk(os.getcwd()):
        folders[:] = sorted(
            name
            for name in folders
            if not re.search(REQUEST["skip"], name)
            and os.path.join(folder, name) not in REQUEST["nested"]
            and not os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
        )
        names = [name[:-3] for name in files if re.search(r"^test.*\.py$|_test\.py$", name)]
        top = folder
        while names and os.path.exists(os.path.join(top, "__init__.py")) and top != os.getcwd():
            top = os.path.dirname(top)
        if names:
            roots.setdefault(top, []).extend(names if top == folder else [])
    return roots


def django_runner():
    """Django's tests need its settings and a test database, as `manage.py test` gives them."""
    if not os.path.exists("manage.py"):
        return None
    with open("manage.py", encoding="utf-8") as script:
        named = re.search(r"""DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)""", script.read())
    if not named:
        return None
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", named.group(1))
    sys.argv[:] = ["manage.py", "test"]
    import django
    from django.conf import settings
    from django.test.utils import get_runner

    django.setup()
    runner = get_runner(settings)(interactive=False, verbosity=0)
    runner.setup_test_environment()
    return runner


def run_unittest():
    import unittest

    def key(test):
        test = getattr(test, "test_case", test)
        if hasattr(test, "dualring_key"):
            return test.dualring_key
        kind = type(test)
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        if not hasattr(test, "_testMethodName") or kind.__module__ == "doctest":
            return "", test.id()
        return os.path.abspath(file), "%s::%s" % (kind.__qualname__, test._testMethodName)

    def leaves(suite):
        for test in suite:
            yield from leaves(test) if isinstance(test, unittest.TestSuite) else [test]

    class Result(unittest.TestResult):
        def addSuccess(self, test):
            record(*key(test), "passed")

        def addError(self, test, error):
            rows = self._exc_info_to_string(error, test).strip().splitlines()
            frames = [row for row in rows[-12:-1] if not row.startswith("Traceback (")]
            message = "\n".join(rows[-1:] + frames)
            own = re.findall(r'File "%s", line (\d+)' % re.escape(key(test)[0]), "\n".join(rows))
            if not hasattr(test, "_testMethodName"):
                self.fixture_ended(test, "failed", message)
            elif type(test).__module__ == "unittest.loader":
                errors.append(dict(file=key(test)[0], message=message))
            else:
                record(*key(test), "failed", message, int(own[0]) if own else None)

        addFailure = addError

        def fixture_ended(self, holder, outcome, message):
            """What happens in the set-up of a class or module stands for each test in it."""
            owner = holder.id().partition("(")[2].rstrip(")") + "."
            for test in found:
                if test.id().startswith(owner):
                    record(*key(test), outcome, message)

        def addSubTest(self, test, subtest, error):
            if error:
                self.addError(test, error)

        def addSkip(self, test, reason):
            if not hasattr(test, "_testMethodName"):
                self.fixture_ended(test, "skipped", reason)
            elif type(test).__module__ != "unittest.loader":
                record(*key(test), "skipped", reason)

        def addExpectedFailure(self, test, error):
            record(*key(test), "expected-failure")

        def addUnexpectedSuccess(self, test):
            record(*key(test), "failed", "passed, but is marked as an expected failure")

    def discover(top):
        """The wanted tests below a folder that no other folder has given."""
        for pattern in ("test*.py", "*_test.py"):
            for test in leaves(unittest.TestLoader().discover(top, pattern, top)):
                unloaded = type(test).__module__ == "unittest.loader"
                if unloaded:
                    module = os.path.join(top, *test._testMethodName.split("."))
                    test.dualring_key = module + ".py", ""
                test.dualring_key = key(test)
                if key(test) not in seen and (unloaded or wanted is None or key(test) in wanted):
                    seen.add(key(test))
                    collected.extend([] if unloaded else [key(test)])
                    yield test

    seen = set()
    wanted = REQUEST.get("only") and {tuple(pair) for pair in REQUEST["only"]}
    django = django_runner()
    databases = django and django.setup_databases()
    try:
        for top, names in import_roots().items():
            # Folders that are no packages may each have a module of the same name.
            for name in names:
                sys.modules.pop(name, None)
            found = list(discover(top))
            unittest.TestSuite(found).run(Result())
    finally:
        if django:
            django.teardown_databases(databases)
    write_report(True)


if __name__ == "__main__":
    run_unittest()
