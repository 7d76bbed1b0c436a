"""Loads warpsan's extension into gdb: `source` this file before the program runs."""

import importlib
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
importlib.import_module("warpsan_gdb.extension").install()
