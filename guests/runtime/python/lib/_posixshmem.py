"""Lets `multiprocessing` be imported. There is no other process to share memory with."""

from _processes import refuse

shm_open = shm_unlink = refuse
