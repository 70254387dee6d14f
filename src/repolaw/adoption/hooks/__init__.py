"""The places where git's hooks are written: shell scripts, and the configuration of each hook manager."""
