"""How files reach SDM. Every channel ends in `receive()`."""
