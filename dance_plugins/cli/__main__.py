import sys

from dance_plugins.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
