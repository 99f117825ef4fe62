"""Pictures, in one colour-blind-safe look. Each takes `ax=` and returns a `Picture`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
