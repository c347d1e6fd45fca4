"""Notes how a Python client was started and which libraries it imported, so that warm.py can start it sooner."""
import atexit
import os
import sys


def note(folder, pid, argv):
    if os.getpid() != pid:
        return
    import contextlib
    import json

    # Reading an attribute would load a lazy module.
    modules = [(name, it) for name, it in list(sys.modules.items()) if issubclass(type(it), type(sys))]
    files = {name: object.__getattribute__(it, "__dict__").get("__file__") for name, it in modules}
    installed = [name for name, file in files.items() if "site-packages" in str(file) or "dist-packages" in str(file)]
    standard = [name for name, file in files.items() if str(file).startswith(os.path.dirname(os.__file__))]
    wanted = set(installed + standard) - {"__main__"}
    noted = {
        "python": sys.executable,
        "words": sys.orig_argv[1:],
        "flags": sys.orig_argv[1 : -len(argv)],
        "installed": len(installed),
        "modules": [name for name in files if name in wanted],
    }
    path = os.path.join(folder, "%d.json" % os.getpgrp())
    # A scenario may have filled the disk.
    with contextlib.suppress(OSError):
        with open(path + ".new", "w") as file:
            json.dump(noted, file)
        os.replace(path + ".new", path)


def install():
    """Only the client's first process takes notes."""
    folder = os.environ.pop("SYNCPROOF_IMPORTS", None)
    if folder and hasattr(sys, "orig_argv"):
        atexit.register(note, folder, os.getpid(), list(sys.argv))
