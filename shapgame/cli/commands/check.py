"""`shapgame check`: mark a worked answer, or hold payoffs against the axioms."""

import click
from click import option

import shapgame as sg
from shapgame.cli.inputs import parse_amounts
from shapgame.cli.on_a_game import GAME_HELP, Request, on_a_game


@click.command(epilog=GAME_HELP)
@option("--work", metavar="FILE", help="A worked answer to mark.")
@option("--allocation", metavar='"6.5, 5, 3.5"', help="Payoffs to hold against the axioms.")
@on_a_game
def check(request: Request, work: str | None, allocation: str | None) -> None:
    """Mark a worked answer, or check payoffs (by default the Shapley value) against the axioms.

    The exit status is 1 unless all is right.
    """
    game, decimal = request.game, request.options.decimal
    results = {}
    if work is not None:
        written = sg.read_work(work, game, decimal=decimal, encoding=request.options.encoding)
        results["work"] = sg.check_work(game, **written)
    if allocation is not None:
        payoffs = parse_amounts(allocation, game, "--allocation", decimal)
        results["axioms"] = sg.check_axioms(game, payoffs)
    if not results:
        results["axioms"] = sg.check_axioms(game)
    request.finish(results)
