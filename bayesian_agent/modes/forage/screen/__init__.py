"""The forager on the screen: what a frame holds, and how it is drawn."""
