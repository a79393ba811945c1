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


def time_edits(lint, file):
    """Returns the time of the first edit, which may also precompile the file's headers, and that of later ones."""
    times = []
    for number in range(4):
        with file.open("a") as source:
            source.write(edit(number))
        times.append(seconds([*lint, str(file)]))
    return times[0], statistics.median(times[1:])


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
    print(f"{name:<10} peer {mean(peer):8.3f} s  ours {mean(ours):8.3f} s  {mean(ratios):7.1f}x{spread}", flush=True)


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
            alone = [time_peer([entries[index]], 1) for index in edited]
            first, later = zip(*(time_edits(lint, copy) for copy in copies), strict=True)
            show("first edit", alone, first)
            show("later edit", alone, later)
            show("editor", alone, [time_editor(lint, copy) for copy in copies])


if __name__ == "__main__":
    main()
