"""All the torch code. Only `recipes` and `plan` can be imported without the `train` extra."""
