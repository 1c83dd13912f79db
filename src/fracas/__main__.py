"""Entry point of `python -m fracas`."""

from fracas.cli.main import main

if __name__ == "__main__":
    main(prog_name="fracas")
