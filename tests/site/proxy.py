"""An HTTP proxy that leads to one test site, whatever host is asked for."""

import base64
import http.client

from tests.site.server import Reply, Site


class Proxy(Site):
    """With a `login` such as "name:password" it asks for that. `passed` keeps the paths let through."""

    def __init__(self, site, login=None):
        super().__init__()
        self.passed = []
        self._site = site
        self._wanted = login and f"Basic {base64.b64encode(login.encode()).decode()}"
        self.routes = dict.fromkeys(site.routes, self._forward)

    def _forward(self, asked):
        if self._wanted and asked.headers.get("Proxy-Authorization") != self._wanted:
            return Reply("Who are you?", 407, {"Proxy-Authenticate": 'Basic realm="proxy"'})
        self.passed.append(asked.path)
        onward = http.client.HTTPConnection("127.0.0.1", self._site.port)
        onward.request(asked.method, asked.path, asked.body, dict(asked.headers))
        with onward.getresponse() as reply:
            return Reply(reply.read(), reply.status, dict(reply.headers))
