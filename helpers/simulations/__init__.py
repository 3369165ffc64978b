"""The farm and the other simulated worlds: numbers only, no drawing."""
