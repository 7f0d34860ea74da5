from sse_py.cli.main import main

main()
