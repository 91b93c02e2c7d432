"""The one way that a function is compiled: GIL-free, and cached on disk."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.extending import typeof_impl
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])


def _cache_folder() -> Path:
    """The user's own; or, for one with no home to write to, a private one for this run."""
    folder = Path(getattr(numba.config, "CACHE_DIR", "") or user_cache_path("occam"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # Processes that this one starts share it.
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="occam-")
        folder = Path(os.environ["NUMBA_CACHE_DIR"])
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


CACHE = _cache_folder()
# No kernel is passed around as a C function, and the wrapper for that takes time to compile.
_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_config_lock = threading.Lock()

# Casts for kernels. Numba checks a signed index for being negative, and an unsigned one it does
# not. It makes a float of signed plus unsigned, its `int` keeps a uint32 as it is, and it compiles
# a callee again for each type of argument and each bare constant.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint32)


class _Compilations(event.Listener):
    """Counts the compilations under way; loading from the cache is not one."""

    running = 0

    def on_start(self, _: event.Event) -> None:
        self.running += 1

    def on_end(self, _: event.Event) -> None:
        self.running -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)
COMPILING = "Compiling, on first use only"


def is_compiling() -> bool:
    return _compilations.running > 0


def kernel(function: F) -> F:
    """Compile `function` with Numba. Import other files' kernels by name, at the top of the file.

    Division by zero gives inf or nan, as in NumPy.
    """
    return _compile(function, inline="never")


def inline(function: F) -> F:
    """Like `kernel`, with the body copied into its callers.

    That suits a few lines in an inner loop, and a long body with one caller, which is then compiled
    once and not twice.
    """
    return _compile(function, inline="always")


def inner(function: F) -> F:
    """A kernel that only kernels can call, which spares compiling the code to unpack arguments."""
    return cast(F, _Inner(_compile(function, "never", no_cpython_wrapper=True)))


def borrowing(function: F) -> F:
    """Like `inner`, for one that allocates nothing: compiled into its callers, with no references.

    Numba would otherwise count a reference to every array of each tuple at each call, which takes
    several times as long as the work.
    """
    options = {"no_cpython_wrapper": True, "_nrt": False, "forceinline": True}
    return cast(F, _Inner(_compile(function, "never", **options)))


class _Inner:
    """Numba takes this for its kernel. Python cannot call it, where the kernel would crash."""

    def __init__(self, compiled: Any) -> None:
        self.compiled, self.__module__ = compiled, compiled.__module__


typeof_impl.register(_Inner)(lambda value, context: numba.typeof(value.compiled))


def _compile(function: F, inline: Literal["never", "always"], **options: Any) -> F:
    # Numba notices a change in a kernel's own file only. Naming the folder after the other files
    # that it calls covers the rest, and the user's cache folder works from a read-only install.
    digest = hashlib.blake2b(digest_size=8)
    for name in sorted(_kernel_modules(function.__globals__)):
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
    with _config_lock:
        settings = vars(numba.config)
        previous, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(CACHE / digest.hexdigest())
        try:
            return cast(F, numba.njit(inline=inline, **_OPTIONS, **options)(function))
        finally:
            settings["CACHE_DIR"] = previous


def _kernel_modules(namespace: Mapping[str, Any]) -> set[str]:
    """The other modules whose kernels a module imports, directly or through them."""
    values = list(namespace.values())
    compiled = Dispatcher | _Intrinsic | _Inner
    direct = {value.__module__ for value in values if isinstance(value, compiled)}
    direct.discard(namespace["__name__"])
    return direct.union(*(_kernel_modules(vars(sys.modules[name])) for name in direct))
