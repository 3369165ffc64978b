"""A JupyterHub for Honest Evaluation. The course's docs/hub.md explains it.

Start it as root: jupyterhub -f jupyterhub_config.py
"""

import sys
from pathlib import Path

from honest_eval.classroom.hub.starting import prepare
from honest_eval.workspace.resuming import ADDRESS

c = get_config()  # type: ignore[name-defined]  # noqa: F821
here = Path(__file__).resolve().parent

# Each student logs in to their own account of this machine, and only this group's members may.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"honest-students"}
c.Authenticator.allow_existing_users = False
c.JupyterHub.cookie_max_age_days = 1

# Passwords cross the network only when encrypted. With no certificate, only this machine gets in.
if (here / "certificate.pem").exists():
    c.JupyterHub.bind_url = "https://:443"
    c.JupyterHub.ssl_cert = str(here / "certificate.pem")
    c.JupyterHub.ssl_key = str(here / "key.pem")
else:
    c.JupyterHub.bind_url = "http://127.0.0.1:8000"

c.JupyterHub.db_url = f"sqlite:///{here / 'jupyterhub.sqlite'}"
c.JupyterHub.cookie_secret_file = str(here / "cookie_secret")
c.ConfigurableHTTPProxy.pid_file = str(here / "proxy.pid")

# The student's server updates their lessons, and opens where they stopped.
c.JupyterHub.spawner_class = "localprocess"
c.Spawner.pre_spawn_hook = prepare
c.Spawner.cmd = [sys.executable, "-I", "-m", "honest_eval.classroom.hub.server"]
c.Spawner.default_url = ADDRESS
c.Spawner.disable_user_config = True
c.Spawner.environment = {"OMP_NUM_THREADS": "1"}  # or one student's fit takes every core
c.Spawner.http_timeout = 300  # on a busy machine
c.JupyterHub.concurrent_spawn_limit = 0  # nobody is turned away: `prepare` has them take turns
c.Spawner.args = [
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
    "--ServerApp.shutdown_no_activity_timeout=3600",
]
