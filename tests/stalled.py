"""`cinco` at a first start whose workers never finish, so that light kernels stay plain Python."""

from cinco.cli import main
from cinco.core.jit.workshop import WORKSHOP


def stall():
    WORKSHOP._submit = lambda task, finished: None
    WORKSHOP.open()


if __name__ == "__main__":
    stall()
    main()
