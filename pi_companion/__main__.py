from pi_companion.cli import main

main()
