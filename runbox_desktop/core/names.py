"""Names that become folders."""

import re

# Windows' rules hold everywhere, so that a harness runs on any machine. A leading dot would hide the folder.
_UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$|^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)', re.IGNORECASE)
_LONGEST_BYTES = 255
FOLDER_NAME = r'one folder name that Windows takes too: no <>:"/\|?*, no dot first, no dot or space last'


def is_folder_name(name: str) -> bool:
    return bool(name.strip()) and not _UNFIT.search(name) and len(name.encode(errors="replace")) <= _LONGEST_BYTES
