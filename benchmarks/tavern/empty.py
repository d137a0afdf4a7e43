"""An empty Panel app, against which the start of `cinco play` is measured."""

import sys

import panel as pn

if __name__ == "__main__":
    port = int(sys.argv[-1])
    origin = f"127.0.0.1:{port}"
    page = pn.pane.Str("empty")  # type: ignore[no-untyped-call]
    pn.serve(page, port, "127.0.0.1", origin, show=False)  # type: ignore[no-untyped-call]
