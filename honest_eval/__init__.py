"""The commands. They may import `helpers`, and no lesson imports them."""
