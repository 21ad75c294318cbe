"""Run the command as `python -m shapgame`."""

from shapgame.cli import main

if __name__ == "__main__":
    main()
