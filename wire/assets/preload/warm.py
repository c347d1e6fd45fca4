"""Imports a client's libraries once, and then forks for each start of the client.

The first line of stdin says what to import. Each later line is one start, which connects to its `socket` three times:
for its stdout, for its stderr, and to tell its process group and then how it ended.

A module is left for each start to import if importing it does what must not be done once for all: it reads a
variable that differs between starts or the command line, writes a file, opens a connection or starts a thread.
"""
import contextlib
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
import tempfile
import types

import confine
import sitecustomize

# These start threads in C when they are imported, and a fork keeps no thread but its own.
NOT_FORKABLE = {"duckdb", "_duckdb", "grpc", "polars"}
WRITING = os.O_WRONLY | os.O_RDWR
CHANGES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink", "os.truncate", "sqlite3.connect"}
LASTING = {"socket.connect", "socket.sendto", "_thread.start_new_thread", "_thread.start_joinable_thread"}


class LeftOut(BaseException):
    """No `except Exception` or `except ImportError` may take it for a library that is missing."""


def leave_out(*_):
    raise LeftOut


class Unreadable(list):
    __getitem__ = __iter__ = __contains__ = __len__ = leave_out


class Importer:
    def __init__(self, varying):
        self.varying, self.left_out, self.is_importing = set(varying), set(NOT_FORKABLE), True

    def find_spec(self, name, *_):
        if name in self.left_out:
            leave_out()

    def audit(self, event, args):
        if not self.is_importing:
            return
        is_write = event in CHANGES or (event == "open" and args[2] & WRITING)
        if event in LASTING or (is_write and not str(args[0]).startswith((os.environ["TMPDIR"], os.devnull))):
            leave_out()

    def load(self, name):
        try:
            importlib.import_module(name)
        except BaseException:
            self.left_out.add(name)
            # The parts of a package that failed would be missing from it when it is imported again.
            for part in sorted(sys.modules):
                if "." in part and part.rpartition(".")[0] not in sys.modules:
                    del sys.modules[part]

    def load_all(self, names):
        # Many libraries go through all variables for those of their own, which is no reason to leave them out.
        for name in self.varying:
            os.environ.pop(name, None)
        environ, read = type(os.environ), type(os.environ).__getitem__
        environ.__getitem__ = lambda env, name: leave_out() if name in self.varying else read(env, name)
        sys.meta_path.insert(0, self)
        sys.addaudithook(self.audit)
        sys.argv = Unreadable()
        for name in sorted(names, key=lambda name: name.count(".")):
            if "." not in name or name.rpartition(".")[0] in sys.modules:
                self.load(name)
        environ.__getitem__, self.is_importing = read, False
        sys.meta_path.remove(self)


def connected(path):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    return connection.detach()


def watch(child, report):
    _, status = os.waitpid(child, 0)
    os.write(report, b"%d\n" % os.waitstatus_to_exitcode(status))
    os._exit(0)


def reap(*_):
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def next_start():
    """Returns in a new process, which has the start's own streams and group."""
    signal.signal(signal.SIGCHLD, reap)
    with open(0, "rb", closefd=False) as lines:
        while True:
            line = lines.readline() or os._exit(0)
            if not os.fork():
                break
    start = json.loads(line)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    stdout, stderr, report = (connected(start["socket"]) for _ in range(3))
    child = os.fork()
    if child:
        os.close(stdout), os.close(stderr)
        watch(child, report)
    os.setsid()
    os.write(report, b"%d\n" % os.getpid())
    for number, descriptor in enumerate((os.open(os.devnull, os.O_RDONLY), stdout, stderr)):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.close(report)
    return start


def run(start):
    os.environ.clear()
    os.environ.update(start["env"])
    os.chdir(start["cwd"])
    confine.enter(start["confinement"])
    sitecustomize.install()
    tempfile.tempdir = None
    sys.dont_write_bytecode = WRITES_NO_BYTECODE or bool(os.environ.get("PYTHONDONTWRITEBYTECODE"))
    importlib.invalidate_caches()
    sys.argv = start["argv"]
    if start["isModule"]:
        sys.path.insert(0, os.getcwd())
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        return
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = os.path.abspath(sys.argv[0])
    sys.path.insert(0, os.path.dirname(os.path.realpath(main.__file__)))
    with open(main.__file__, "rb") as file:
        code = compile(file.read(), main.__file__, "exec")
    exec(code, vars(main))


# This file's own folder stays on the path through PYTHONPATH.
del sys.path[0]
WRITES_NO_BYTECODE, sys.dont_write_bytecode = sys.dont_write_bytecode, True
wanted = json.loads(sys.stdin.buffer.readline())
Importer(wanted["varying"]).load_all(wanted["modules"])
sys.stdout.flush(), sys.stderr.flush()
gc.freeze()
os.write(3, b"ready")
os.close(3)
run(next_start())
