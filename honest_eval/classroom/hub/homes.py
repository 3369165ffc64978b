"""What a configuration written by release 0.1.0 imports, so that it acts as today's does."""

from traitlets.config import Application, Config

from honest_eval.classroom.hub.starting import prepare as close_home

__all__ = ["close_home"]

# The hub is still reading that file, so a limit that the file itself sets will win.
Application.instance().update_config(Config(JupyterHub={"concurrent_spawn_limit": 0}))
