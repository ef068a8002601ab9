"""Points imports at the checkout under test. Python loads this after it has read .pth files."""

import os
import sys
from os import stat

WORKTREE = os.environ.get("DUALRING_WORKTREE", "")
CHECKOUT = os.environ.get("DUALRING_CHECKOUT", "")


def installed(path):
    return "site-packages" in path or "dist-packages" in path


def moved(path):
    """The checkout's counterpart of a path in the worktree."""
    real = os.path.realpath(path) + os.sep
    own = (os.path.realpath(prefix) + os.sep for prefix in (sys.prefix, sys.base_prefix))
    interpreter = any(real.startswith(p) and p != WORKTREE + os.sep for p in own)
    if not real.startswith(WORKTREE + os.sep) or installed(real) or interpreter:
        return path
    return CHECKOUT + real[len(WORKTREE) : -1]


def redirect_editable_installs():
    sys.path[:] = [moved(path) if os.path.isabs(path) else path for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            tables = [getattr(module, table, {}) for table in ("MAPPING", "NAMESPACES")]
        elif name == "editables.redirector":
            tables = [getattr(module.RedirectingFinder, "_redirections", {})]
        else:
            continue
        for table in tables:
            for key, value in table.items():
                table[key] = moved(value) if isinstance(value, str) else [moved(v) for v in value]


def add_sources():
    """After the standard library, which they must not shadow, and before installed copies."""
    at = next((i for i, path in enumerate(sys.path) if installed(path)), len(sys.path))
    sys.path[at:at] = os.environ["DUALRING_SOURCES"].split(os.pathsep)


def distrust_old_bytecode():
    """Python takes bytecode for current if the source kept its size and its second."""
    from importlib.machinery import SourceFileLoader
    from importlib.util import cache_from_source

    get_code = SourceFileLoader.get_code

    def get_current_code(loader, name):
        path = loader.path
        if path.startswith(CHECKOUT + os.sep) and not installed(path):
            try:
                doubtful = stat(path).st_ctime >= stat(cache_from_source(path)).st_mtime
            except OSError:
                doubtful = False
            if doubtful:
                return loader.source_to_code(loader.get_data(path), path)
        return get_code(loader, name)

    SourceFileLoader.get_code = get_current_code


def run_the_shadowed_module():
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
    if spec and spec.loader and "DUALRING_SOURCES" not in spec.loader.get_source(spec.name):
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if CHECKOUT != WORKTREE:
    redirect_editable_installs()
run_the_shadowed_module()
if CHECKOUT:
    add_sources()
    distrust_old_bytecode()
