"""What the voting families stand on: quotas, rules, their decision diagrams, and weights."""
