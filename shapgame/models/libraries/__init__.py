"""What is known of each model library: how to call its models, and how to read their trees."""
