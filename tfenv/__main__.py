from tfenv.cli.app import main

main()
