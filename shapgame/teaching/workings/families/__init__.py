"""The workings that belong to one family of games: bankruptcies and airports."""
