"""Players, training, hints and balance for Estándar and Desafíos."""
