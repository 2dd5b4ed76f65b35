"""Ways to rank candidates for a text. Importing these loads none of SciPy, scikit-learn and numba."""
