"""What it means for a feature, word or superpixel to be absent."""
