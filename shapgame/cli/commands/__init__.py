"""The subcommands, one to a module. `shapgame.cli.app` lists them."""
