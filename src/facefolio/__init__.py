"""Who is this, and where else are they in my collection?

`__init__.pyi` lists the public API. Each name is imported on first use, so that `facefolio --help` loads no
heavy library.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
