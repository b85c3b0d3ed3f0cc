"""How a face looks: the emotion model, its heat maps and its votes. No torch."""
