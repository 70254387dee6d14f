from repolaw.cli import main

main()
