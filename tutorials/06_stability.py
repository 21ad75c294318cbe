# %% [markdown]
# # 6. Stability
#
# **A split can be fair. But will anyone walk out on it?**
#
# The Shapley value asks what each player deserves. Players who are free to leave ask
# something else: could some of us do better on our own? This tutorial follows that
# question to two new ideas, the core and the nucleolus, and then to a puzzle about
# debts that stood for some eighteen centuries.
#
# ## The core
#
# Write $x(S)$ for the total that an allocation $x$ pays to the members of $S$. If
# $x(S) < v(S)$, the coalition can **block** $x$: it can leave, and pay each of its
# members more. The **core** is the set of allocations that share out $v(N)$ and that
# nobody can block:
#
# $$x(N) = v(N), \qquad x(S) \ge v(S) \text{ for every } S.$$
#
# Go back to the three colleagues of the [first tutorial](01_work_progress.md), and
# offer them 5, 4 and 6. Each gets at least what they would make alone. Is that enough?

# %%
import matplotlib.pyplot as plt

import shapgame as sg

game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
offer = {"A": 5, "B": 4, "C": 6}
for pair in ["AB", "AC", "BC"]:
    paid = sum(offer[player] for player in pair)
    print(f"{pair} are paid {paid}, and could make {game[tuple(pair)]}")
print("In the core:", offer in sg.core(game))

# %% [markdown]
# No: A and B would leave together.
#
# With three players we can draw all the possibilities. An **imputation** shares out
# $v(N)$ and gives each player at least their stand-alone value. The imputations form a
# triangle, and the nearer a point is to a player's corner, the more that player gets.
# Each pair's demand cuts off one corner, and what is left is the core.

# %% alt="The triangle of imputations. The Shapley value and nucleolus lie inside the core."
sg.plot.triangle(game)
plt.show()

# %% [markdown]
# Here the Shapley value lies well inside. That is no accident. This game is **convex**:
# a player never adds less to a coalition when it grows. In a convex game, the marginal
# contributions of every arrival order form a point of the core, and so their average is
# in the core too. Look at the six corners: they are the six rows of the first
# tutorial's table of orders.

# %% tags=["hidden"]
assert offer not in sg.core(game)
orders = {(5, 5, 5), (5, 7, 3), (7, 3, 5), (8, 3, 4), (6, 7, 2), (8, 5, 2)}
assert {tuple(corner.values()) for corner in sg.core(game).vertices} == orders
assert sg.is_convex(game) and sg.shapley(game) in sg.core(game)

# %% [markdown]
# ## Fair and stable can part ways
#
# L owns a left glove, and R1 and R2 each own a right one. A pair sells for 1, and a
# single glove for nothing.

# %%
gloves = sg.glove(["L"], ["R1", "R2"])
print("Shapley value:", dict(sg.shapley(gloves)))
print("Corners of the core:", [dict(corner) for corner in sg.core(gloves).vertices])

# %% [markdown]
# The core is a single point, at which L takes everything. If R1 were paid anything at
# all, L and R2 could cut R1 out and split the gain. The Shapley value gives the right
# gloves something, since without them there would be nothing to sell, and so it can be
# blocked.
#
# The core can even be empty. Let any two of three players be able to take a prize of 1.

# %%
majority = sg.weighted_voting([1, 1, 1], quota=2, players="ABC")
print(sg.core(majority))

# %% [markdown]
# Each of the three pairs demands 1. Adding the demands counts every player twice, so
# meeting them all would take $3/2$, and there is only 1.
#
# ## The nucleolus
#
# The core may hold many points or none. To pick exactly one, measure each coalition's
# grievance by its **excess**
#
# $$e(S, x) = v(S) - x(S),$$
#
# which is what it would gain by leaving. Among the imputations, make the largest excess
# as small as possible. If that leaves a choice, make the second largest as small as
# possible, and so on. One point survives, the **nucleolus**. It is in the core whenever
# the core is not empty.
#
# Here are the excesses of our three colleagues, largest first, under the offer that was
# blocked and under the nucleolus.


# %%
def excesses(game, x):
    proper = [S for S in game.to_dict() if 0 < len(S) < game.n]
    return sorted((game[S] - sum(x[p] for p in S) for S in proper), reverse=True)


for x in [offer, dict(sg.nucleolus(game))]:
    print(x, "has the excesses", excesses(game, x))

# %% [markdown]
# The offer's largest excess, 1, is the grievance of A and B. Under the nucleolus all
# are negative, so nobody wants to leave. In this game it happens to equal the Shapley
# value. The next game pulls the two apart.
#
# ## The Talmud's estates
#
# A man dies owing 100, 200 and 300 to three claimants, and his estate cannot cover the
# debts. The Mishnah, the oldest layer of the Talmud, rules on three cases (Ketubot
# 10:4), and gives no reason.
#
# | Estate | Claim of 100 | Claim of 200 | Claim of 300 |
# |--:|--:|--:|--:|
# | 100 | 33⅓ | 33⅓ | 33⅓ |
# | 200 | 50 | 75 | 75 |
# | 300 | 50 | 100 | 150 |
#
# The first row is an even split and the last is proportional. The middle one looks like
# neither. In 1985, Aumann and Maschler found one principle behind all three. Let a
# coalition's value be what it can get without any argument: whatever is left of the
# estate $E$ when the claims $d_j$ of everyone else are paid in full.
#
# $$v(S) = \max\Big(0,\; E - \sum_{j \notin S} d_j\Big).$$

# %%
estates = {E: sg.bankruptcy(E, [100, 200, 300], players="ABC") for E in [100, 200, 300]}
for estate, debts in estates.items():
    print(estate, dict(sg.nucleolus(debts)))

# %% [markdown]
# The nucleolus gives all nine numbers. To see why it prefers the middle row to the
# Shapley value, compare the excesses.

# %%
debts = estates[200]
for rule in [sg.shapley, sg.nucleolus]:
    print(rule.__name__, dict(rule(debts)))
    print("    excesses", excesses(debts, rule(debts)))

# %% [markdown]
# Under the Shapley value the least contented coalition is A alone, who gets only
# $100/3$ more than A could be sure of. The nucleolus raises that margin to 50. It can
# go no further, since every unit given to A comes from B and C, whose joint margin is
# now also 50.

# %% tags=["hidden"]
assert (
    sg.nucleolus(game) == sg.shapley(game) and max(excesses(game, sg.shapley(game))) < 0
)
assert excesses(game, offer)[0] == game["A,B"] - 9 == 1
assert list(sg.core(gloves).vertices) == [{"L": 1, "R1": 0, "R2": 0}]
assert sg.shapley(gloves) not in sg.core(gloves) and sg.core(majority).is_empty
ruling = [["100/3"] * 3, [50, 75, 75], [50, 100, 150]]
for case, row in zip(estates.values(), ruling, strict=True):
    assert sg.nucleolus(case) == dict(zip("ABC", row, strict=True))
assert 3 * excesses(debts, sg.shapley(debts))[0] == -100 == -3 * sg.shapley(debts)["A"]
assert (debts["A"], debts["B,C"]) == (0, 100)

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Alone, three players earn nothing. Any pair earns 60. How much must
# all three earn for the core not to be empty?

# %% [markdown] tags=["solution"]
# The three pairs demand 180, counting each player twice, so at least 90. At exactly 90
# the core is the single point that gives 30 to each.


# %% tags=["solution"]
def trio(total):
    return sg.Game({"A,B": 60, "A,C": 60, "B,C": 60, "A,B,C": total}, default=0)


for total in [89, 90]:
    print(total, [dict(corner) for corner in sg.core(trio(total)).vertices])

# %% [markdown]
# **Exercise 2.** Another passage of the Mishnah has two people holding a garment. One
# claims all of it, and the other half. It awards them $3/4$ and $1/4$. Is that the
# nucleolus?

# %% [markdown] tags=["solution"]
# Yes. The second concedes half, and the disputed half is split evenly. With two players
# the nucleolus and the Shapley value both do just that.

# %% tags=["solution"]
garment = sg.bankruptcy(1, [1, "1/2"], players="AB")
print(sg.nucleolus(garment))

# %% [markdown]
# **Exercise 3.** Divide an estate of 400 among the claims of 100, 200 and 300. Then
# look at what each claimant *loses*. Have you seen those numbers before?

# %% [markdown] tags=["solution"]
# The losses are 50, 75 and 75. The shortfall of 200 is divided just as an estate of 200
# was: the rule treats losses and gains alike.

# %% tags=["solution"]
larger = sg.bankruptcy(400, [100, 200, 300], players="ABC")
print(sg.nucleolus(larger))

# %% tags=["hidden"]
assert sg.core(trio(89)).is_empty
assert list(sg.core(trio(90)).vertices) == [dict.fromkeys("ABC", 30)]
assert sg.nucleolus(garment) == sg.shapley(garment) == {"A": 0.75, "B": 0.25}
assert sg.nucleolus(larger) == {"A": 100 - 50, "B": 200 - 75, "C": 300 - 75}
