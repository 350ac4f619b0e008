"""The largest tables that Splitscope takes."""

MAX_BYTES = 200 * 2**20
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_CLASSES = 200
