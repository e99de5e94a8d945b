"""A profile's proxy. Chrome takes no password in a flag, so seedb answers when the proxy asks for one."""

from urllib.parse import quote, unquote, urlsplit

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.web.redact import MASK
from seedb_daemon.browsers.cdp import Json, Session

_SCHEMES = ("http", "https", "socks4", "socks5")


class Proxy(Struct):
    scheme: str
    place: str
    user: str
    password: str

    @classmethod
    def parse(cls, text: str) -> "Proxy":
        scheme, _, rest = (text if "://" in text else f"http://{text}").partition("://")
        # Split by hand, since people paste passwords with @, / or # in them.
        login, _, place = rest.rstrip("/").rpartition("@")
        user, _, password = login.partition(":")
        proxy = cls(scheme.lower().replace("socks5h", "socks5"), place, unquote(user), unquote(password))
        hint = "write it like http://user:password@host:3128 or socks5://host:1080"
        try:
            parts = urlsplit(f"//{place}")
            valid = parts.hostname and parts.port != 0 and parts.netloc == place
        except ValueError:
            valid = False
        if not valid or proxy.scheme not in _SCHEMES or set(place) & set(" ;,="):
            raise Error(Code.BAD_VALUE, "the proxy's address needs a known scheme, a host and a port", hint)
        if login and proxy.scheme.startswith("socks"):
            raise Error(Code.BAD_VALUE, "Chrome cannot give a SOCKS proxy a password", "use its HTTP port")
        return proxy

    def __str__(self) -> str:
        return f"{self.scheme}://{f'{self.user}:{MASK}@' if self.user else ''}{self.place}"

    @property
    def without_password(self) -> str:
        return f"{self.scheme}://{quote(self.user, safe='')}@{self.place}"

    @property
    def flags(self) -> list[str]:
        # Chrome would otherwise let loopback addresses go round the proxy.
        return [f"--proxy-server={self.scheme}://{self.place}", "--proxy-bypass-list=<-loopback>"]

    async def serve_password(self, root: Session) -> None:
        if not self.user:
            return
        answered: dict[str, None] = {}

        def answer(event: Json) -> None:
            request = event["requestId"]
            reply = {"response": "ProvideCredentials", "username": self.user, "password": self.password}
            if event["authChallenge"].get("source") != "Proxy":
                reply = {"response": "Default"}
            elif request in answered:
                reply = {"response": "CancelAuth"}
            answered[request] = None
            if len(answered) > limits.LOGGED_ENTRIES:
                del answered[next(iter(answered))]
            root.send("Fetch.continueWithAuth", requestId=request, authChallengeResponse=reply)

        root.on("Fetch.authRequired", answer)
        root.on(
            "Fetch.requestPaused", lambda it: root.send("Fetch.continueRequest", requestId=it["requestId"])
        )
        await root.send("Fetch.enable", handleAuthRequests=True)
