"""How well methods do on texts whose authors are known."""
