"""All the torch code. Only `recipes`, `catalogue`, `plan` and `assemble` do without the `train` extra."""

import os

# Huge pages spare torch most of its page faults, which on a CPU take a third of each step.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
