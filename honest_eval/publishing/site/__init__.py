"""The web edition and the slides, built from the notebooks: `honest-teach site`."""
