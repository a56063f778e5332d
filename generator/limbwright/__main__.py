from limbwright.cli import main

main()
