from bowlsight.cli import main

main()
