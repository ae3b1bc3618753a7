"""Training. It imports the product; the product never imports it."""
