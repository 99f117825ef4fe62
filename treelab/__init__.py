"""Decision trees when the class that matters is rare.

Each name loads on first use, so a hand calculation never waits for numba or scikit-learn.
`__init__.pyi` lists the names, for this loader and for editors alike.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.1.0"
