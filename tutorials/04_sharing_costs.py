# %% [markdown]
# # 4. Sharing a cost
#
# **Three people share a dinner, and four aircraft share a runway. Who should pay
# what?**
#
# So far the players have shared a gain. The same mathematics shares a bill. In a **cost
# game**, $c(S)$ is what the coalition $S$ would pay if it were served alone, and a
# player's Shapley value is the extra cost that they cause, averaged over all orders of
# arrival.
#
# ## A dinner bill
#
# The main courses of A, B and C cost 14, 20 and 26. A bottle of wine costs 18: B and C
# both want it, and either would have ordered it without the other. The table charge is
# 6, however many sit down. Instead of typing seven values, we can describe the bill of
# any party with a function.

# %%
import matplotlib.pyplot as plt

import shapgame as sg

mains = {"A": 14, "B": 20, "C": 26}


def bill(party):
    wine = 18 if party & {"B", "C"} else 0
    table = 6 if party else 0
    return sum(mains[diner] for diner in party) + wine + table


dinner = sg.Game.from_function("ABC", bill, cost=True)
print(dinner)

# %% [markdown]
# The whole bill is 84, so an even split is 28 each. A has good reason to object: dining
# alone would have cost only 20. Here is the Shapley value.

# %%
print(sg.shapley(dinner))

# %% [markdown]
# You might have reached this without any theory. Each diner pays for their own dish, B
# and C pay 9 each for the wine, and all three pay 2 for the table. That is the
# [axioms](03_axioms.md) at work. Additivity lets us settle the bill line by line. On
# each line, those who did not want the item are null players, and those who did are
# interchangeable.
#
# The theory earns its keep when the bill does not fall into lines. Suppose that the
# restaurant takes 12 off any bill of 60 or more. Whose discount is it?


# %%
def discount(party):
    return 12 if bill(party) >= 60 else 0


print(sg.derive(sg.Game.from_function("ABC", discount)))

# %% [markdown]
# In each order the discount goes to whoever takes the bill to 60 or beyond. C gets
# there with either companion, while A and B fall just short together, so C is credited
# with most of it. By additivity, each diner pays their earlier share less their part of
# the discount.

# %%
offer = sg.Game.from_function(
    "ABC", lambda party: bill(party) - discount(party), cost=True
)
print(sg.shapley(offer))

# %% tags=["hidden"]
assert (dinner.worth, dinner["A"], dinner["A,B"]) == (84, 20, 58)
assert sg.shapley(dinner) == {"A": 14 + 2, "B": 20 + 9 + 2, "C": 26 + 9 + 2}
assert sg.shapley(offer) == {"A": 16 - 2, "B": 31 - 2, "C": 37 - 8}

# %% [markdown]
# ## A runway
#
# Four aircraft need runways of different lengths, which would cost 8, 11, 13 and 18 to
# build. A runway that is long enough for one aircraft serves all the smaller ones too,
# so a coalition pays for its most demanding member:
#
# $$c(S) = \max_{i \in S} c_i.$$
#
# This is the **airport game**.

# %%
costs = {"A": 8, "B": 11, "C": 13, "D": 18}
runway = sg.airport(list(costs.values()), players=list(costs))
print(sg.shapley(runway))

# %% [markdown]
# This bill does fall into lines, if we cut the runway into stretches. All four aircraft
# need the first stretch, which costs 8, so they pay 2 each. Three need the next, which
# costs 3, so they pay 1 each. And so on, until D alone pays for the last.

# %% alt="The runway in four stretches, each shared evenly by the aircraft that need it."
_, ax = plt.subplots(figsize=(7, 2.6), layout="constrained")
start = 0
for k, end in enumerate(costs.values()):
    users = list(costs)[k:]
    bars = ax.barh(users, end - start, left=start, edgecolor="white", color="#9ecae1")
    label = f"pays {(end - start) / len(users):g}"
    ax.bar_label(bars, [label] * len(users), label_type="center")
    start = end
ax.set(xticks=[0, *costs.values()], xlabel="Cost of the runway up to this point")
ax.invert_yaxis()
plt.show()

# %% [markdown]
# With the costs in rising order and $c_0 = 0$, the rule is
#
# $$\varphi_i = \sum_{k=1}^{i} \frac{c_k - c_{k-1}}{n - k + 1}.$$
#
# Littlechild and Owen showed in 1973 that this simple way to set landing fees is the
# Shapley value.
#
# ## A thousand players
#
# At a real airport each *landing* is a player. A table for 1,000 landings would need
# $2^{1000}$ rows, but the formula needs no table, and `shapley` uses it whenever it is
# given an airport game. Take 700 landings by light aircraft, 250 by regional ones and
# 50 by large jets, whose runways would cost 100,000, 250,000 and 600,000.

# %%
season = sg.airport([100_000] * 700 + [250_000] * 250 + [600_000] * 50)
fees = sg.shapley(season)
for kind, landing in [("light", 1), ("regional", 701), ("large", 951)]:
    print(f"{kind:8} {fees[landing]} a landing")

# %% [markdown]
# A large jet needs six times the runway cost of a light aircraft, and pays 76 times the
# fee, because so few landings share the far end.

# %% tags=["hidden"]
assert sg.shapley(runway) == {"A": 2, "B": 2 + 1, "C": 2 + 1 + 1, "D": 2 + 1 + 1 + 5}
assert fees[951] == 76 * fees[1]

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Three passengers share a taxi along one road. The meter reads 6 at A's
# stop, 12 at B's and 21 at C's. Split the fare.

# %% [markdown] tags=["solution"]
# It is an airport game. Three share the first 6, two share the next 6, and C pays the
# last 9.

# %% tags=["solution"]
taxi = sg.airport([6, 12, 21], players="ABC")
print(sg.shapley(taxi))

# %% [markdown]
# **Exercise 2.** A fifth aircraft, E, needs the same runway as D. The total cost does
# not change. Does anyone pay more than before? Who gains most?

# %% [markdown] tags=["solution"]
# Nobody pays more, since every stretch has one more user. D gains most, because E
# shares every stretch with D, including the one that D used to pay for alone.

# %% tags=["solution"]
busier = sg.airport([8, 11, 13, 18, 18], players="ABCDE")
print(sg.shapley(busier))

# %% [markdown]
# **Exercise 3.** The diners could share their *savings* instead:
# $v(S) = \sum_{i \in S} c(\{i\}) - c(S)$. Each would pay the cost of dining alone, less
# their Shapley value in $v$. Would that change anything?

# %% [markdown] tags=["solution"]
# No. In the game $\sum_{i \in S} c(\{i\})$ everyone is a dummy and gets $c(\{i\})$. By
# additivity, $\varphi_i(v) = c(\{i\}) - \varphi_i(c)$.

# %% tags=["solution"]
savings = sg.Game.from_function(
    "ABC", lambda party: sum(bill({p}) for p in party) - bill(party)
)
pays = {diner: dinner[diner] - saved for diner, saved in sg.shapley(savings).items()}
print(pays)

# %% tags=["hidden"]
assert sg.shapley(taxi) == {"A": 2, "B": 2 + 3, "C": 2 + 3 + 9}
gains = [sg.shapley(runway)[p] - sg.shapley(busier)[p] for p in "ABCD"]
assert 0 < gains[0] < gains[1] < gains[2] < gains[3]
assert sg.shapley(dinner) == pays
