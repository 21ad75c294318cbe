# %% [markdown]
# # 10. Too many players
#
# **An alarm goes off on a network, and the detector reads 30 features. Which ones set
# it off, when there are a billion coalitions?**
#
# Every new player doubles the table. At 30 players it has $2^{30}$ rows, and each row
# means running the model on a whole background. But the Shapley value is an *average*,
# and an average can be estimated from a sample. What we must not do is forget that it
# is an estimate.
#
# ## An alarm
#
# The traffic here is **generated**, and describes no real network. Each row is one
# minute, with six measurements for each of five services, on a standard scale. All of
# them rise and fall with the general load. Into one ordinary minute we plant an attack
# on `ssh`: many connections, to many ports, with many failures.
#
# The detector is an **isolation forest**, which cuts the data at random until each row
# stands alone. Odd rows are cut off sooner, so its output, the mean number of cuts or
# **path length**, is *low* for an anomaly. We compare the attack with ten ordinary
# minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest

import shapgame as sg

services = ["web", "mail", "dns", "files", "ssh"]
measures = ["connections", "ports", "failures", "bytes in", "bytes out", "duration"]
columns = [f"{service} {measure}" for service in services for measure in measures]

rng = np.random.default_rng(0)
load = rng.normal(size=(1000, 1))
traffic = pd.DataFrame(0.6 * load + 0.8 * rng.normal(size=(1000, 30)), columns=columns)

planted = ["ssh connections", "ssh ports", "ssh failures"]
traffic.loc[0, planted] = [6.0, 5.0, 7.0]
attack, background = traffic[:1], traffic[1:11]

detector = IsolationForest(n_estimators=60, max_samples=1000, random_state=0)
detector.fit(traffic)
game = sg.model_game(detector, attack, background)
print(f"background {float(game.baseline):.2f}, attack {float(game[columns]):.2f}")

# %% [markdown]
# The attack has the shorter path, so we are looking for the features with large
# negative values. Nothing has been tabulated yet: this game calls the model only when
# it is asked for a coalition.
#
# ## Sample the orders
#
# Draw $m$ arrival orders at random, and average each player's marginal contribution
# over those. If the contributions have a standard deviation $\sigma_i$, the estimate
# has a **standard error** of
#
# $$\frac{\sigma_i}{\sqrt{m}},$$
#
# and once $m$ is fairly large, about 95 times in 100 it lands within two standard
# errors of the truth. The number of coalitions appears nowhere in this formula. What we
# pay for is the number that we evaluate, the **budget**. (The library also follows each
# order with its reverse, so that a player who came early comes late, and much of the
# noise cancels.)

# %% alt="Estimates with error bars. The three planted ssh features stand out."
rough = sg.estimate_shapley(game, budget=600, method="sampling")
sg.plot.bar(rough)
plt.show()

# %% [markdown]
# A budget of 600 is less than a millionth of the table, and the three planted features
# already stand clear of the rest. The error bars tell us what else we may conclude.
# Where two of them overlap widely, the order of those features could be an accident of
# the sample.
#
# ## Spend the budget better
#
# Sampling orders uses each evaluation for only two players: the one who has just
# arrived, and the next. A **regression** uses every evaluation for all of them.
# KernelSHAP fits a weighted linear model to the sampled coalitions, with weights chosen
# so that its coefficients tend to the Shapley values. The default method, `"auto"`,
# [builds on that idea](../estimates.md).
#
# We chose a detector made of trees so that we can mark these estimates: the [tree
# method](09_forests.md) gives the exact answer. With most models you would have only
# the error bars.

# %%
truth = sg.explain(detector, attack, background, method="tree").values[0]

errors = {}
for method in ["sampling", "kernel", "auto"]:
    estimate = sg.estimate_shapley(game, budget=600, method=method)
    low, high = estimate.interval(0.95)
    errors[method] = {
        "typical error": np.sqrt(np.mean((estimate.values - truth) ** 2)),
        "typical stated error": np.sqrt(np.mean(estimate.stderr**2)),
        "95% intervals: share right": np.mean((low <= truth) & (truth <= high)),
    }
print(pd.DataFrame(errors).round(4))

# %% [markdown]
# The stated errors are about the size of the real ones, which is what makes them worth
# having. An interval that misses now and then is no fault: one in twenty should. Here
# is one feature's estimate at four budgets, with the exact value drawn dashed. The
# interval narrows as the budget grows, though the estimate itself need not improve at
# every step.

# %% alt="An estimate beside the exact value. Its interval narrows as the budget grows."
k = columns.index("ssh failures")
estimates = [
    sg.explain(detector, attack, background, method="kernel", budget=budget)[0, [k]]
    for budget in [150, 300, 600, 1200]
]
sg.plot.convergence(estimates, exact=truth[[k]])
plt.show()

# %% tags=["hidden"]
assert game.worth < 0 and 600 < 2**30 / 1e6
assert {columns[i] for i in rough.values.argsort()[:3]} == set(planted)
assert {columns[i] for i in truth.argsort()[:3]} == set(planted)
for typical, stated, held in pd.DataFrame(errors).to_numpy().T:
    assert 0.5 < stated / typical < 2 and held >= 0.8
assert estimates[-1].stderr.mean() < estimates[0].stderr.mean()

# %% [markdown]
# ## Many rows, in parallel
#
# Each row has a game of its own, so rows can be shared among processor cores. `n_jobs`
# says how many to use. The sample depends on the `seed` and not on who does the work,
# so the numbers are the same to the last digit.

# %%
options = {"background": background, "method": "kernel", "budget": 300, "seed": 0}
alone = sg.explain(detector, traffic[:4], **options)
shared = sg.explain(detector, traffic[:4], **options, n_jobs=2)
print(np.array_equal(alone.values, shared.values))

# %% [markdown]
# For a job as small as this, starting the workers costs more than it saves. For a large
# one, the same call also [runs on a cluster](../cluster.md).
#
# ## Exercises
#
# **Exercise 1.** You are sampling orders and want error bars half as wide. What budget
# do you need?

# %% [markdown] tags=["solution"]
# Four times as much, because the error falls as $1/\sqrt{m}$. The ratio below is only
# roughly 2, since standard errors are themselves estimated.

# %% tags=["solution"]
finer = sg.estimate_shapley(game, budget=4 * 600, method="sampling")
ratio = rough.stderr.mean() / finer.stderr.mean()
print(f"{ratio:.1f} times narrower")

# %% [markdown]
# **Exercise 2.** The person on call only wants to know which *service* is under attack.
# Can that be answered exactly, for any kind of model?

# %% [markdown] tags=["solution"]
# Yes. Make each service one player. Five players have only 32 coalitions. This is a
# different game, so a group's value need not be the sum of its columns' values.

# %% tags=["solution"]
groups = {service: [f"{service} {m}" for m in measures] for service in services}
by_service = sg.shapley(sg.model_game(detector, attack, background, groups=groups))
print(by_service)

# %% [markdown]
# **Exercise 3.** The rough estimates sum to $v(N) - v(\varnothing)$, to the last few
# digits. Does that show that they are accurate?

# %% [markdown] tags=["solution"]
# No. The contributions in *every* order sum to that total, so even a sample of one
# order would pass.

# %% tags=["solution"]
print(f"error of the sum {abs(rough.values.sum() - truth.sum()):.3f}")
print(f"largest error    {abs(rough.values - truth).max():.3f}")

# %% tags=["hidden"]
assert np.array_equal(alone.values, shared.values)
assert 1.5 < ratio < 2.7
assert min(by_service, key=by_service.get) == "ssh"
assert (
    abs(rough.values.sum() - truth.sum())
    < 1e-9
    < 1e-3
    < abs(rough.values - truth).max()
)
