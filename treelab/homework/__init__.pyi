from .building import build as build
from .exporting import export as export
from .grading import grade as grade
from .key import Homework as Homework
from .key import load as load
from .paper import Paper as Paper
