from taskweb.cli import main

main(prog_name="taskweb")
