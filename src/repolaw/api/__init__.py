"""The public Python face: `Repository`. It is a way in, and reads the process's environment and input."""
