"""Estándar and Desafíos: extra actions, laid over the rules of `cinco.engine.rules`."""
