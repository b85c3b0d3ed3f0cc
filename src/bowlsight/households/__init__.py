"""What can be done with a household. These modules take its id; only `accounts` knows it by name."""
