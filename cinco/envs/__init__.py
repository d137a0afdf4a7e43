"""Adapters for research tools."""
