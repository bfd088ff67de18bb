"""Limits on input, far above real use. docs/limits.md states them."""

MIB = 1 << 20

MAX_NESTING = 5_000
"""Regions inside regions, and brackets inside brackets."""

MAX_STATEMENT = 8 * MIB
"""Characters in one line, once its large constants are set aside."""

MAX_SNAPSHOT = 1024 * MIB
"""Bytes in one snapshot, and so in one line."""

MAX_UNPACKED = 16 * 1024 * MIB
"""Bytes that one archive or compressed file may unpack to."""

MAX_MEMBERS = 1_000_000
"""Files in one archive."""

MAX_RANKS = 256
"""Processes that share one log; it is read once for each."""

UNREAD_FOLDERS = (".git", "__pycache__", "__MACOSX")
"""Not searched for dumps, and so left out of the cache's keys too."""
