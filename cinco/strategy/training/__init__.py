"""How the shipped strategies and their values are learned."""
