"""`check`, `why`, `consult` and the git stages, each as a request. Answering one writes nothing."""
