"""Serves the course in QTUTOR_DATA, again and again: python -m tests.support.restarting.

Each line of input forks a server, which is far quicker than starting the command, and is answered
by its port and process id. The exit status follows once it has ended.
"""

import os
import sys
import traceback

from app.exercises import load_course
from app.paths import CONTENT
from app.services.library import Library
from app.services.tutor import Tutor
from app.settings import Settings
from app.web import server
from app.web.site import route_modules

course = load_course(CONTENT)
route_modules()
for _ in sys.stdin:
    with server.listen("127.0.0.1", 0) as listener:
        if not (child := os.fork()):
            try:
                tutor = Tutor(Settings.read())
                tutor.library = Library(tutor.settings.local_content, course)
                server.run(tutor, listener)
            except SystemExit as ended:
                os._exit(ended.code)
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(1)
        print(listener.getsockname()[1], child, flush=True)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
