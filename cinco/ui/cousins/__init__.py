"""The table and the dashboard view of The Cousins' War."""
