"""The workings of voting power and of voters' roles."""
