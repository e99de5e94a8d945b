"""Commands about cookies."""

from typing import Annotated, Literal

from seedb.protocol.base import Done, Records, Request, Result, arg, opt

SameSite = Literal["Strict", "Lax", "None"]
FileFormat = Literal["netscape", "playwright", "editor"]
Site = Annotated[str | None, arg("The site. Default: the current tab's.")]
All = Annotated[bool, opt("Every site.")]


class Cookie(Result):
    name: str
    value: str
    # After a dot, subdomains get it too.
    domain: str
    path: str = "/"
    # Seconds since 1970; none for a session cookie.
    expires: int | None = None
    http_only: bool = False
    secure: bool = False
    same_site: SameSite | None = None
    # The top-level site under which a partitioned cookie is kept.
    partition: str | None = None

    def render(self) -> str:
        return f"{self.name}={self.value} ({self.domain}{self.path})"


class CookieChange(Cookie, kw_only=True):
    change: Literal["added", "changed", "removed"]

    def render(self) -> str:
        return f"{self.change} {super().render()}"


class CookieFile(Result):
    path: str
    format: FileFormat
    cookies: int
    message: str

    def render(self) -> str:
        return self.message


class CookiesList(Records[Cookie]):
    """List a site's cookies, HttpOnly ones too."""

    command = "cookies list"
    aliases = ("cookies",)
    url: Site = None
    all: All = False


class CookiesSet(Request[Done]):
    """Set a cookie."""

    command = "cookies set"
    writes = True
    name: Annotated[str, arg("Its name.")]
    value: Annotated[str, arg("Its value.")]
    url: Site = None
    domain: Annotated[str | None, opt("Set it for this domain and its subdomains.")] = None
    path: Annotated[str, opt("Send it only under this path.")] = "/"
    expires: Annotated[int, opt("When, in seconds since 1970.", metavar="TIME", ge=0, le=2**37)] = 0
    http_only: Annotated[bool, opt("Hide it from the page's scripts.")] = False
    secure: Annotated[bool, opt("Send it only over HTTPS.")] = False
    same_site: Annotated[SameSite | None, opt("Whether other sites' requests carry it.")] = None


class CookiesClear(Request[Done]):
    """Remove a site's cookies."""

    command = "cookies clear"
    writes = True
    url: Site = None
    all: All = False
    name: Annotated[str | None, opt("Only the cookies of this name.")] = None


class CookiesImport(Request[CookieFile]):
    """Set the cookies of a cookies.txt, a Playwright storage state or a cookie editor's JSON.

    The whole file is checked first. A storage state's localStorage is set as well.
    """

    command = "cookies import"
    writes = True
    secret_input = True
    file: Annotated[str, arg("The file, or - for stdin.")]
    url: Annotated[str | None, arg("Only this site's. Default: all in the file.")] = None
    all: All = False

    @property
    def reads_stdin(self) -> bool:
        return self.file == "-"


class CookiesExport(Request[CookieFile]):
    """Save a site's cookies in a file that only its owner can read."""

    command = "cookies export"
    writes = True
    only_saves = True
    file: Annotated[str, arg("The file.")]
    url: Site = None
    all: All = False
    format: Annotated[FileFormat | None, opt("Default: playwright for .json, else netscape.")] = None


class CookiesWatch(Records[CookieChange]):
    """Stream the changes to a site's cookies until stopped."""

    command = "cookies watch"
    default_timeout = 0
    url: Site = None
    all: All = False
    limit: Annotated[int, opt("Stop after this many; 0 is never.", ge=0)] = 0
