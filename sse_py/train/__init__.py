"""Networks in torch, their losses, and all that is fitted."""
