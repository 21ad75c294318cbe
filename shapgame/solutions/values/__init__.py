"""Values: rules that give each player one payoff. Each module opens with its definition."""
