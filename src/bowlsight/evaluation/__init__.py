"""How well a release names dogs that it has not seen."""
