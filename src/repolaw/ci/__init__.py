"""`repolaw ci`: the gate as a job on a forge. Only this package uses the network, and never while it judges."""
