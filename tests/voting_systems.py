"""Voting systems for the tests and the benchmarks: two real ones, and random compounds."""

import shapgame as sg

# Round figures near the member states' populations in the early 2020s, in thousands.
POPULATIONS = {
    "Germany": 83155, "France": 67657, "Italy": 59236, "Spain": 47399, "Poland": 37840,
    "Romania": 19202, "Netherlands": 17475, "Belgium": 11555, "Czechia": 10702, "Greece": 10683,
    "Sweden": 10379, "Portugal": 10298, "Hungary": 9731, "Austria": 8933, "Bulgaria": 6917,
    "Denmark": 5840, "Finland": 5534, "Slovakia": 5460, "Ireland": 5006, "Croatia": 4036,
    "Lithuania": 2796, "Slovenia": 2109, "Latvia": 1893, "Estonia": 1330, "Cyprus": 896,
    "Luxembourg": 635, "Malta": 516,
}  # fmt: skip
SENATORS = [f"S{i}" for i in range(1, 101)]
REPRESENTATIVES = [f"R{i}" for i in range(1, 436)]


def chamber(voters, quota):
    return sg.weighted_voting(dict.fromkeys(voters, 1), quota)


def eu_council(populations=POPULATIONS):
    """55% of the states with 65% of the people, and it takes four states to block."""
    double = chamber(populations, "55%") & sg.weighted_voting(populations, "65%")
    return double | chamber(populations, len(populations) - 3)


def us_federal():
    """Both houses and the president, where the vice president breaks ties; or 2/3 of both."""
    signed = chamber(["P"], 1) & chamber([*SENATORS, "VP"], 51) & chamber(REPRESENTATIVES, 218)
    return signed | (chamber(SENATORS, "2/3") & chamber(REPRESENTATIVES, "2/3"))


def random_system(rng, n, depth=2):
    """Return a game on some of n players, and its rule as a plain function of a set."""
    if depth and rng.random() < 0.8:
        (first, one), (second, other) = (random_system(rng, n, depth - 1) for _ in range(2))
        if rng.random() < 0.5:
            return first & second, lambda S: one(S) and other(S)
        return first | second, lambda S: one(S) or other(S)
    voters = rng.sample(range(1, n + 1), rng.randint(1, n))
    if rng.random() < 0.3:
        listed = [rng.sample(voters, rng.randint(1, len(voters))) for _ in range(3)]
        game = sg.simple_game(listed, voters)
        if rng.random() < 0.5:
            game = as_table(game) + rng.randint(0, 1)
        return game, lambda S: any(S.issuperset(T) for T in listed)
    top = rng.choice([1, 4, 1000, 10**25])
    weights = {voter: rng.randint(0, top) for voter in voters} | {voters[0]: rng.randint(1, top)}
    quota = rng.randint(1, sum(weights.values()))
    return sg.weighted_voting(weights, quota), lambda S: sum(weights.get(i, 0) for i in S) >= quota


def as_table(game):
    return sg.Game.from_vector(game.table, game.players, game.cost)
