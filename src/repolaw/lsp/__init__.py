"""The language server. `server` talks to the editor, and each root's `worker` judges in a process of its own."""
