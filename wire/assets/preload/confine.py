"""Starts a command under two rules that Linux enforces, for a user who is not root too.

    python3 confine.py [home DIR] [overlay DIR]... [share PATH]... [real DIR]... [hide FILE]... [network on]
        [writable PATH]... [RULE VALUE]... -- COMMAND...

Files: what the command writes below an `overlay` folder lands in `home`/files instead, but for the `share` paths, and
it does not see the files to `hide`. A `real` folder can still be reached below `home`/real, and `home`/running leads
to the files as the command sees them. That takes a mount namespace.

Network: a seccomp filter stops each connection until this process has judged its address. That takes no namespace, so
the command keeps the machine's own loopback, and no byte is relayed. Given `writable` paths, the same filter stops each
change to a file, and confine_files.py judges those that lie elsewhere by its rules. With `reads`, it hears those too.

It runs before each start of a client, so it imports little, and the rest only when it has something to judge.
"""
import _signal as signal
import _thread
import ctypes
import errno
import os
import struct
import sys

libc = ctypes.CDLL(None, use_errno=True)

CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_BIND, MS_REC, MS_SLAVE = 0x1000, 0x4000, 0x80000
PR_SET_NO_NEW_PRIVS = 38
SET_MODE_FILTER, FLAG_SPEC_ALLOW, FLAG_NEW_LISTENER = 1, 4, 8
RET_ALLOW, RET_NOTIFY, RET_ERRNO = 0x7FFF0000, 0x7FC00000, 0x50000
NOTIF_RECV, NOTIF_SEND, NOTIF_ADDFD, NOTIF_CONTINUE = 0xC0502100, 0xC0182101, 0x40182103, 1
AF_INET, AF_INET6 = 2, 10
IO_URING_SETUP, OPENAT2, AT_FDCWD = 425, 437, -100
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# The audit number of each architecture, and its numbers for seccomp, connect, sendto, sendmsg and sendmmsg.
MACHINES = {"x86_64": (0xC000003E, 317, 42, 44, 46, 307), "aarch64": (0xC00000B7, 277, 203, 206, 211, 269)}
# The calls that change a file: what each does, and the places of its paths among its arguments. In those whose names end
# in "at", a folder's descriptor stands before each path.
CHANGES = {
    "x86_64": {
        2: ("open", 0), 85: ("create", 0), 83: ("mkdir", 0), 84: ("remove", 0), 87: ("remove", 0), 82: ("rename", 0, 1),
        86: ("link", 1), 88: ("link", 1), 76: ("mark", 0), 90: ("mark", 0), 92: ("mark", 0), 132: ("mark", 0), 235: ("mark", 0),
        257: ("open at", 1), 258: ("mkdir at", 1), 263: ("remove at", 1), 264: ("rename at", 1, 3), 316: ("rename at", 1, 3),
        265: ("link at", 3), 266: ("link at", 2), 260: ("mark at", 1), 268: ("mark at", 1), 280: ("mark at", 1),
    },
    "aarch64": {
        45: ("mark", 0), 56: ("open at", 1), 34: ("mkdir at", 1), 35: ("remove at", 1), 38: ("rename at", 1, 3),
        276: ("rename at", 1, 3), 37: ("link at", 3), 36: ("link at", 2), 53: ("mark at", 1), 54: ("mark at", 1), 88: ("mark at", 1),
    },
}.get(os.uname().machine, {})
CANNOT_START = 127


def call(function, *args):
    result = function(*(os.fsencode(arg) if isinstance(arg, str) else arg for arg in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), "%s: %s" % (function.__name__, os.strerror(ctypes.get_errno())))
    return result


def write(path, text):
    with open(path, "w") as file:
        file.write(text)


def own_mounts():
    """The user keeps their own id, since many programs behave differently as root."""
    uid, gid = os.geteuid(), os.getegid()
    if libc.unshare(CLONE_NEWNS) < 0:
        call(libc.unshare, CLONE_NEWUSER | CLONE_NEWNS)
        write("/proc/self/setgroups", "deny")
        write("/proc/self/uid_map", "%d %d 1" % (uid, uid))
        write("/proc/self/gid_map", "%d %d 1" % (gid, gid))
    call(libc.mount, None, "/", None, MS_REC | MS_SLAVE, None)


def handle(path):
    """Names a file or folder as it is now, whatever is mounted over it later, and with no character to escape."""
    return "/proc/self/fd/%d" % os.open(path, os.O_PATH)


def made(folder):
    os.makedirs(folder, exist_ok=True)
    return folder


def layers_of(folder, home):
    work = "%s/work/%s" % (home, os.urandom(8).hex())
    return folder, handle(folder), handle(made(home + "/files" + folder)), handle(made(work))


def overlay(folder, lower, upper, work):
    # Without `volatile`, the end of each start would wait for the whole disk to be flushed.
    options = "lowerdir=%s,upperdir=%s,workdir=%s,userxattr,volatile" % (lower, upper, work)
    try:
        call(libc.mount, "overlay", folder, "overlay", 0, options)
    finally:
        # The kernel makes these folders with no permissions, and the user could not remove them.
        for inner in filter(os.path.exists, (work + it for it in ("/work", "/work/incompat", "/work/incompat/volatile"))):
            os.chmod(inner, 0o700)


def make_private(home, given):
    here = os.getcwd()
    own_mounts()
    layers = [layers_of(folder, home) for folder in given("overlay")]
    sources = [(handle(path), path) for path in given("share") if os.path.exists(path)]
    for folder in given("real"):
        call(libc.mount, folder, made(home + "/real" + folder), None, MS_BIND, None)
    for layer in layers:
        overlay(*layer)
    for source, path in sources:
        call(libc.mount, source, path, None, MS_BIND | MS_REC, None)
    for path in given("hide"):
        if os.path.lexists(path) and not os.path.lexists(home + "/files" + path):
            os.unlink(path)
    os.symlink("/proc/%d/root" % os.getpid(), home + "/running.new")
    os.replace(home + "/running.new", home + "/running")
    os.chdir(here)


def install_filter(hears_writes, hears_reads):
    """Holds for this thread and for all that it starts. Gives the descriptor on which their calls are heard."""
    audit, seccomp, connect, sendto, sendmsg, sendmmsg = MACHINES[os.uname().machine]
    load, equals, has_any, give = 0x20, 0x15, 0x45, 0x06
    changes = [(equals, 0, 1, OPENAT2), (give, 0, 0, RET_ERRNO | errno.ENOSYS)]
    for number, (verb, path_at, *_) in CHANGES.items():
        flags = [(load, 0, 0, 24 + 8 * path_at), (has_any, 1, 0, WRITING), (give, 0, 0, RET_ALLOW)]
        flags *= verb.startswith("open") and not hears_reads
        changes += [(equals, 0, len(flags) + 1, number), *flags, (give, 0, 0, RET_NOTIFY)]
    program = [
        (load, 0, 0, 4),
        (equals, 1, 0, audit),
        (give, 0, 0, RET_ERRNO | errno.ENOSYS),
        (load, 0, 0, 0),
        # A ring would connect unseen. Programs that find none use the ordinary calls.
        (equals, 0, 1, IO_URING_SETUP),
        (give, 0, 0, RET_ERRNO | errno.ENOSYS),
        *changes * hears_writes,
        (equals, 6, 0, connect),
        (equals, 5, 0, sendmsg),
        (equals, 4, 0, sendmmsg),
        (equals, 0, 2, sendto),
        # The length of its address, which is 0 on a socket that is connected already.
        (load, 0, 0, 56),
        (equals, 0, 1, 0),
        (give, 0, 0, RET_ALLOW),
        (give, 0, 0, RET_NOTIFY),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    call(libc.prctl, PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    described = struct.pack("HP", len(program), ctypes.addressof(code))
    return call(libc.syscall, seccomp, SET_MODE_FILTER, FLAG_NEW_LISTENER | FLAG_SPEC_ALLOW, described)


def addresses_in(pid, number, args):
    """The socket addresses of a call, as bytes."""
    _, _, connect, sendto, sendmsg, _ = MACHINES[os.uname().machine]
    memory = os.open("/proc/%d/mem" % pid, os.O_RDONLY)
    try:
        if number in (connect, sendto):
            places = [args[1:3] if number == connect else args[4:6]]
        else:
            count = 1 if number == sendmsg else min(args[2], 1024)
            places = [struct.unpack("QI", os.pread(memory, 12, args[1] + 64 * index)) for index in range(count)]
        return [os.pread(memory, min(length & 0xFFFFFFFF, 28), at) for at, length in places if at]
    finally:
        os.close(memory)


def remote_of(address):
    """The packed IP address and the port, or None for an address on this machine."""
    family, port = int.from_bytes(address[:2], sys.byteorder), int.from_bytes(address[2:4], "big")
    if family not in (AF_INET, AF_INET6):
        return None
    ip = address[4:8] if family == AF_INET else address[8:24]
    if ip[:12] == bytes(10) + b"\xff\xff":
        ip = ip[12:]
    is_local = ip[0] == 127 or not any(ip) if len(ip) == 4 else int.from_bytes(ip, "big") <= 1
    return None if is_local else (ip, port)


def may_go_on(pid, number, args):
    remotes = [remote for remote in map(remote_of, addresses_in(pid, number, args)) if remote]
    if not remotes:
        return True
    from confine_addresses import judge

    # Libraries connect a UDP socket only to learn a route, and need no word about that.
    is_stream = os.getxattr("/proc/%d/fd/%d" % (pid, args[0]), "system.sockprotoname").startswith(b"TCP")
    return all(judge(ip, port, is_stream or number != MACHINES[os.uname().machine][2]) for ip, port in remotes)


def path_in(pid, folder, at):
    memory = os.open("/proc/%d/mem" % pid, os.O_RDONLY)
    try:
        path = os.fsdecode(os.pread(memory, 4096, at).partition(b"\0")[0])
    finally:
        os.close(memory)
    if path.startswith("/"):
        return path
    folder = ctypes.c_int(folder).value
    return os.readlink("/proc/%d/%s" % (pid, "cwd" if folder == AT_FDCWD else "fd/%d" % folder)) + "/" + path


def resolved(path, follows):
    """Only some calls follow a link at the end of a path."""
    if path.startswith(("/dev/", "/proc/")):
        return path
    above, name = os.path.split(path.rstrip("/"))
    return os.path.realpath(path) if follows else os.path.normpath(os.path.join(os.path.realpath(above), name))


def answer_to_change(listener, notice, pid, number, args, given):
    """The call's result, or None to let it go on."""
    name, *places = CHANGES[number]
    verb, _, has_folder = name.partition(" ")
    flags = args[places[0] + 1] & 0x7FFFFFFF if verb == "open" else os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    verb = "open" if verb == "create" else verb
    try:
        paths = [path_in(pid, args[at - 1] if has_folder else AT_FDCWD, args[at]) for at in places]
    except OSError:
        # The kernel will refuse such a call in its own words.
        return None
    if given("reads") and verb == "open":
        from confine_files import note_read

        note_read(paths[0], flags, given)
    if not flags & WRITING:
        return None
    paths = [resolved(path, verb in ("open", "mark")) for path in paths]
    writable = tuple(it + "/" for it in given("writable"))
    outside = [path for path in paths if not (path + "/").startswith(writable)]
    if not outside:
        return None
    from confine_files import divert

    result = divert(verb, paths, outside, flags, given)
    if not result:
        return result
    try:
        handed = struct.pack("QIIII", notice, 0, result, 0, flags & os.O_CLOEXEC)
        return call(libc.ioctl, listener, ctypes.c_ulong(NOTIF_ADDFD), handed)
    finally:
        os.close(result)


def supervise(ready, listeners, given):
    ready.acquire()
    while True:
        heard = ctypes.create_string_buffer(80)
        if libc.ioctl(listeners[0], ctypes.c_ulong(NOTIF_RECV), heard) < 0:
            continue
        notice, pid, _, number, _, _, *args = struct.unpack("QIIiIQ6Q", heard.raw)
        try:
            if number in CHANGES:
                result = answer_to_change(listeners[0], notice, pid, number, args, given)
            else:
                result = None if may_go_on(pid, number, args) else -errno.ECONNREFUSED
        except Exception as error:
            result = -(getattr(error, "errno", None) or errno.EROFS) if number in CHANGES else -errno.ECONNREFUSED
        outcome = (0, 0, NOTIF_CONTINUE) if result is None else (max(result, 0), min(result, 0), 0)
        answer = struct.pack("QqiI", notice, *outcome)
        libc.ioctl(listeners[0], ctypes.c_ulong(NOTIF_SEND), answer)


def end_as(child):
    """The signals of a terminal or of a group reach the child by themselves."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_IGN)
    _, status = os.waitpid(child, 0)
    if os.WIFSIGNALED(status):
        libc.signal(os.WTERMSIG(status), None)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def hold(given):
    """Returns in a child. A process may read the memory only of its descendants, so the parent is the judge."""
    ready, listeners = _thread.allocate_lock(), []
    ready.acquire()
    # Started before the filter, this thread is free of it, and can look names up.
    _thread.start_new_thread(supervise, (ready, listeners, given))
    listeners.append(install_filter(bool(given("writable")), bool(given("reads"))))
    child = os.fork()
    if child:
        ready.release()
        end_as(child)
    os.close(listeners[0])


def options_of(words):
    return lambda name: [value for key, value in zip(words[::2], words[1::2]) if key == name]


def enter(words):
    """Confines this process, which must have one thread, and all that it starts."""
    given = options_of(words)
    if given("overlay"):
        make_private(given("home")[0], given)
    if given("network"):
        hold(given)


def works(action):
    child = os.fork()
    if not child:
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def probe(temporary, folders):
    """Prints this interpreter, `network` if that can be held, and each of the folders that can be overlaid."""
    home = "%s/syncproof-probe-%s" % (temporary, os.urandom(8).hex())

    def try_network():
        hold(options_of([]))
        address = struct.pack("H", 1) + os.fsencode(home + "/no-socket")
        libc.connect(libc.socket(1, 1, 0), address[:110], len(address[:110]))
        assert ctypes.get_errno() == errno.ENOENT

    def try_overlay(folder):
        stats = os.stat(folder)
        own_mounts()
        # A namespace of the user's own knows no other owner, and so could not copy that one's files.
        assert (stats.st_uid, stats.st_gid) == (os.stat(folder).st_uid, os.stat(folder).st_gid)
        # An overlay would hide what is mounted below the folder.
        with open("/proc/self/mountinfo") as mounts:
            assert not any(line.split()[4].replace("\\040", " ").startswith(folder + "/") for line in mounts)
        overlay(*layers_of(folder, home))

    os.mkdir(home, 0o700)
    try:
        found = [sys.executable] + ["network"] * works(try_network)
        sys.stdout.write("\0".join(found + [folder for folder in folders if works(lambda: try_overlay(folder))]))
    finally:
        for folder, _, files in os.walk(home, topdown=False):
            for file in files:
                os.remove(folder + "/" + file)
            os.rmdir(folder)


def start(words, command):
    # Python has changed its own locale variables and signals by now, and the command is to get neither.
    with open("/proc/self/environ", "rb") as file:
        env = dict(pair.split(b"=", 1) for pair in file.read().split(b"\0") if b"=" in pair)
    try:
        enter(words)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        call(libc.execvpe, command[0], strings(command), strings([b"=".join(pair) for pair in env.items()]))
    except OSError as error:
        is_missing = error.errno == errno.ENOENT and error.strerror.startswith("execvpe")
        write(options_of(words)("home")[0] + "/failure", "ENOENT" if is_missing else error.strerror.split(": ")[-1])
        os._exit(CANNOT_START)


def strings(words):
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words), None)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path.append(os.path.dirname(__file__))
    if sys.argv[1] == "probe":
        probe(sys.argv[2], sys.argv[3:])
    else:
        start(sys.argv[1 : sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1 :])
