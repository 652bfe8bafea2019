"""Where a fit and its loss lie on a plot: curves, contours, the landscape and the 3D view."""
