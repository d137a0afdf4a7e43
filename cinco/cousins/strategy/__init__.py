"""The solved battle, the players and the guide."""
