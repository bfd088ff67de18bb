import sys

from irparse.cli import command

if __name__ == "__main__":
    sys.exit(command())
