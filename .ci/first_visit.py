"""Follow the set-up link that a new server prints to a file, and open a page of each kind."""

import re
import sys
import time
from pathlib import Path

import httpx2

printed = Path(sys.argv[1])
for _ in range(600):
    if printed.exists() and (link := re.search(r"(http://\S+)/setup/\S+", printed.read_text())):
        break
    time.sleep(0.1)
else:
    sys.exit("The server printed no set-up link.")

with httpx2.Client(base_url=link[1], follow_redirects=True, timeout=300) as client:
    form = client.get(link[0]).raise_for_status().text
    fields = {
        "_csrf": re.search(r'name="_csrf" value="(\w+)"', form)[1],
        "title": "Installed",
        "time_zone": "Europe/London",
        "name": "Instructor",
        "username": "instructor",
        "password": "long enough",
    }
    client.post(link[0], data=fields).raise_for_status()
    assets = re.findall(r'"(/static/[^"]+)"', form)
    assert assets
    for path in assets:
        client.get(path).raise_for_status()
    for path in ("/topics/q-learning", "/exercises/q-late-update", "/labs/gridworld"):
        page = client.get(path).raise_for_status()
        assert page.url.path == path
        assert "Instructor" in page.text
