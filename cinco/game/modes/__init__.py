"""Deals and views of Estándar and Desafíos."""
