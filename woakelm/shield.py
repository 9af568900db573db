"""Steps that Ctrl-C must not cut in half, such as writing a file or starting a worker."""

import threading

SHIELD = threading.RLock()  # the command waits for whoever holds it, before it ends
