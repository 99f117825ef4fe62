"""`python -m treelab` is the `treelab` command."""

from treelab.cli import main

if __name__ == "__main__":
    main()
