"""What is known of each family, so that its games are solved without a table."""
