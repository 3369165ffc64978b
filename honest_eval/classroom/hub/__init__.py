"""A JupyterHub for one room, on one Linux machine."""
