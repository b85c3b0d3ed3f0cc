"""What can be done with a household: enrol its pets, record its captures, list its visits."""
