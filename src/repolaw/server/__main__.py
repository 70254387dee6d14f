import sys

from repolaw.server.resident import main

main(sys.argv[1])
