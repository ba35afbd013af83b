"""MiniWoB++, from PyPI's `miniwob`: a script for each task, judged by the page's own reward."""
