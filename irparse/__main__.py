import sys

from irparse.cli import main

if __name__ == "__main__":
    sys.exit(main())
