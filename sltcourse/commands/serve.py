"""Build the book, and serve it to this computer alone."""

import argparse

from sltcourse.commands import build
lazy from sltcourse.site.server import open_server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    build.add_site_arguments(parser)
    parser.add_argument("--port", type=int, help="default: 8000, or any free port if that is taken")


def run(args: argparse.Namespace) -> None:
    with open_server(build.built(args, "html"), args.port) as server:
        print(f"The book is at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()
