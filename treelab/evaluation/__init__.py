"""Judge a classifier: by its calls, by its probabilities, and by its cost on unseen rows."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
