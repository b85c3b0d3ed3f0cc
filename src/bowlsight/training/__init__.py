"""All the torch code. Only `recipes`, `plan` and `assemble` can be imported without the `train` extra."""
