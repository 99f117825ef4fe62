"""scikit-learn estimators on treelab's trees."""
