"""The strategy dashboard. Each question that it answers is a Topic, in a module of its own."""
