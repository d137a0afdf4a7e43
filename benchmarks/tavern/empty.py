"""An empty Panel app, against which the start of `cinco play` is measured."""

import sys

import panel as pn

if __name__ == "__main__":
    port = int(sys.argv[-1])
    origin = f"127.0.0.1:{port}"
    pn.serve(pn.pane.Str("empty"), port, "127.0.0.1", websocket_origin=origin, show=False)
