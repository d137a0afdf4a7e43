"""A JupyterHub for a class. People sign in with their accounts on this machine.

The teacher's page says how to set it up. Everyone must be able to read this folder.
"""

import os
import sysconfig
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXCHANGE = HERE / "exchange"  # where nbgrader hands lessons out and takes them in
PRIVATE = HERE / "private"

EXCHANGE.mkdir(exist_ok=True)
EXCHANGE.chmod(0o1777)  # anyone may add to it, and nobody may remove what is another's
PRIVATE.mkdir(mode=0o700, exist_ok=True)
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]

c = get_config()  # noqa: F821 - JupyterHub gives it

c.JupyterHub.bind_url = "http://127.0.0.1:8000"
# To let the class in, put a proxy with HTTPS in front of that, or use these three lines:
# c.JupyterHub.bind_url = "https://0.0.0.0:443"
# c.JupyterHub.ssl_cert = str(PRIVATE / "certificate.pem")
# c.JupyterHub.ssl_key = str(PRIVATE / "key.pem")

c.JupyterHub.db_url = f"sqlite:///{PRIVATE / 'hub.sqlite'}"
c.JupyterHub.cookie_secret_file = str(PRIVATE / "cookie_secret")
c.ConfigurableHTTPProxy.pid_file = str(PRIVATE / "proxy.pid")
c.PAMAuthenticator.allowed_groups = {"cinco"}

# Each person starts with a copy of the compiled kernels. In one folder that all could write to,
# a pupil could plant code for the others to run.
c.Spawner.cmd = [
    "sh",
    "-c",
    'export NUMBA_CACHE_DIR="$HOME/.cache/cinco-hub"; mkdir -p "$NUMBA_CACHE_DIR"; '
    'cp -Ru "$CINCO_HUB/kernels/." "$NUMBA_CACHE_DIR"; '
    'exec jupyterhub-singleuser "$@"',
    "sh",
]
c.Spawner.args = [
    # A kernel left idle for an hour gives its memory back. Answers are in the notebook.
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
c.Spawner.environment = {
    "CINCO_HUB": str(HERE),
    "JUPYTER_CONFIG_PATH": str(HERE),
    # Each thread has memory of its own, and a class keeps every core busy anyway.
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
c.Spawner.http_timeout = 180  # a whole class signs in at once
