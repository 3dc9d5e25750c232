#!/usr/bin/env python
from epsbudget.cli import main

if __name__ == "__main__":
    main()
