"""The `read` command. `handler`, `loading`, `live` and `workers` run in the daemon; the rest is pure."""
