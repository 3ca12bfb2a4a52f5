"""Lets `multiprocessing` be imported. Its locks and queues are between processes, so they are refused."""

from _processes import refuse


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1

    def __init__(self, *arguments: object) -> None:
        refuse()


sem_unlink = refuse
