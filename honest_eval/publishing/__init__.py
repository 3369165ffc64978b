"""From the notebooks that authors edit to the forms that readers get."""
