#!/usr/bin/env python3
"""Times watchdog-lint beside clang-tidy 22 with one check, on any compilation database.

No source is changed: edits are made to copies, which take the originals' places in a copy of the database.
"""

import argparse
import concurrent.futures
import contextlib
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BUILD = Path(__file__).resolve().parents[3] / "build"
PEER = ["clang-tidy-22", "--quiet", "--config={Checks: '-*,bugprone-infinite-loop'}"]


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    return time.perf_counter() - start


def time_peer(entries, jobs):
    commands = [[*PEER, entry["file"], "--", *entry["arguments"][1:-1]] for entry in entries]
    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(jobs) as pool:
        list(pool.map(seconds, commands))
    return time.perf_counter() - start


def movable_text(source):
    """The text, with the headers that lie beside it named by their whole paths."""

    def whole_path(match):
        header = source.parent / os.fsdecode(match[2])
        return b'%s"%s"' % (match[1], bytes(header)) if header.is_file() else match[0]

    return re.sub(rb'(#\s*include\s*)"([^"]+)"', whole_path, source.read_bytes())


def write_database(entries, edited, scratch):
    """Returns the copies of the edited entries' files."""
    commands = [{"directory": e["directory"], "file": e["file"], "arguments": e["original"]} for e in entries]
    copies = []
    for index in edited:
        source = Path(entries[index]["file"])
        copy = scratch / str(index) / source.name
        copy.parent.mkdir()
        copy.write_bytes(movable_text(source))
        commands[index].update(file=str(copy))
        copies.append(copy)
    (scratch / "compile_commands.json").write_text(json.dumps(commands))
    return copies


def edit(number):
    return f"\n__global__ void edit{number}(int* a, int n) {{ for (int i = 0; i < n; ++i) a[i] = {number}; }}\n"


def host_edit(number):
    launch = f"edit{number}<<<1, 1>>>(a, 1); return cudaGetLastError() == cudaSuccess;"
    return f"{edit(number)}bool start{number}(int* a) {{ {launch} }}\n"


def time_edits(lint, file, entry):
    """Returns the peer's time for the file, and ours by kind of edit. They take turns, since machines drift."""
    peer, ours = [], []
    for addition in [*map(edit, range(5)), *map(host_edit, range(5, 8))]:
        with file.open("a") as source:
            source.write(addition)
        ours.append(seconds([*lint, str(file)]))
        if len(ours) % 2 == 1:
            peer.append(time_peer([entry], 1))
    in_editor = time_editor(lint, file)
    peer.append(time_peer([entry], 1))
    return statistics.median(peer), {
        "first edit": ours[0],
        "second edit": ours[1],
        "later edit": statistics.median(ours[2:5]),
        "host edit": statistics.median(ours[5:]),
        "editor": in_editor,
    }


@contextlib.contextmanager
def editor(lint):
    """Yields a function that sends a notification and waits for diagnostics."""
    with subprocess.Popen([*lint, "--lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, params):
            body = json.dumps({"jsonrpc": "2.0", "method": f"textDocument/{method}", "params": params}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()
            length = int(server.stdout.readline().split()[1])
            server.stdout.readline()
            server.stdout.read(length)

        yield send


def time_editor(lint, file):
    text = file.read_text(errors="replace")
    times = []
    with editor(lint) as send:
        send("didOpen", {"textDocument": {"uri": file.as_uri(), "languageId": "cuda", "version": 0, "text": text}})
        for number in range(10, 13):
            text += edit(number)
            start = time.perf_counter()
            document = {"uri": file.as_uri(), "version": number}
            send("didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def show(name, peer, ours):
    ratios = [theirs / mine for theirs, mine in zip(peer, ours, strict=True)]
    spread = f" ({min(ratios):.1f} to {max(ratios):.1f})" if len(ratios) > 1 else ""
    mean = statistics.geometric_mean
    print(f"{name:<11} peer {mean(peer):8.3f} s  ours {mean(ours):8.3f} s  {mean(ratios):7.1f}x{spread}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", help="compile_commands.json, or its folder")
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="jobs, for both tools")
    parser.add_argument("--edits", type=int, default=5, help="how many .cu files to edit, evenly spread")
    parser.add_argument("--build", type=Path, default=BUILD, help="WatchdogGuard's build folder")
    options = parser.parse_args()

    entries = json.loads(subprocess.check_output([options.build / "tests/bin/peer-database", options.database]))
    cuda = [index for index, entry in enumerate(entries) if entry["file"].endswith(".cu")]
    count = min(options.edits, len(cuda))
    edited = [cuda[(2 * part + 1) * len(cuda) // (2 * count)] for part in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        copies = write_database(entries, edited, Path(folder))
        lint = [options.build / "bin/watchdog-lint", f"-j{options.j}", "-p", folder, "--cache-dir", f"{folder}/cache"]
        whole = time_peer(entries, options.j)
        print(f"{len(entries)} files, {options.j} jobs")
        show("cold", [whole], [seconds(lint)])
        show("unchanged", [whole], [statistics.median(seconds(lint) for _ in range(5))])
        if edited:
            timed = [time_edits(lint, copy, entries[index]) for copy, index in zip(copies, edited, strict=True)]
            alone, ours = zip(*timed, strict=True)
            for kind in ours[0]:
                show(kind, alone, [times[kind] for times in ours])


if __name__ == "__main__":
    main()
