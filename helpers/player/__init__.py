"""The player: it shows the frame that belongs to the controls, and asks for others ahead."""
