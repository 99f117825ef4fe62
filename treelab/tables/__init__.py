"""Read tables as people save them, and write tables that spreadsheets open safely.

`read_cells` gives text and never loads pandas. `frame.read_table` gives a typed DataFrame.
"""

from treelab.tables.cells import Cells, read_cells
from treelab.tables.names import find_column, fold
from treelab.tables.writing import write_csv

__all__ = ["Cells", "find_column", "fold", "read_cells", "write_csv"]
