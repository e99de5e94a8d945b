"""Tells a page's API calls from its static files and its analytics."""

import re
from urllib.parse import urlsplit

from seedb.web.traffic import Entry

_STATIC_KINDS = {"stylesheet", "image", "media", "font", "script", "texttrack", "manifest", "prefetch"}
_STATIC_PATH = re.compile(r"\.(m?js|css|map|wasm|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|m4s|mp[34])$")
_STATIC_MIME = re.compile(r"(image|font|audio|video)/|text/css|application/wasm")
JSONP = re.compile(r"(^|&)(callback|jsonp|cb|jsoncallback)=")
_TRACKER_HOST = re.compile(
    r"(^|\.)(google-analytics\.com|googletagmanager\.com|doubleclick\.net|googlesyndication\.com"
    r"|googleadservices\.com|analytics\.google\.com|segment\.(io|com)|mixpanel\.com|amplitude\.com"
    r"|hotjar\.(com|io)|sentry\.io|nr-data\.net|clarity\.ms|fullstory\.com|heapanalytics\.com|bugsnag\.com"
    r"|browser-intake-[\w-]*datadoghq\.\w+|scorecardresearch\.com|criteo\.com|adnxs\.com|taboola\.com"
    r"|cloudflareinsights\.com|plausible\.io|posthog\.com|hm\.baidu\.com|cnzz\.com|mmstat\.com|bat\.bing\.com)$"
    r"|^(analytics|telemetry|metrics|beacons?|pixel|tracker|rum)\."
)
_TRACKER_PATH = re.compile(
    r"/(collect|beacon|pixel|track|telemetry|analytics|rum|gen_204|log_event|web-vitals|csp-report|envelope"
    r"|heartbeat|(analytics|telemetry|track|tracking)/(v\d/)?(events?|batch|log|page(view)?))(\.\w+)?/?$"
)
# A longer answer holds data, even if its address looks like analytics.
_RECEIPT_BYTES = 100


def is_static(entry: Entry) -> bool:
    if entry.kind == "document" or entry.streams or entry.method not in ("GET", "HEAD"):
        return False
    address = urlsplit(entry.url)
    if entry.kind == "script" and JSONP.search(address.query):
        return False
    if entry.kind in _STATIC_KINDS or _STATIC_MIME.match(entry.mime):
        return True
    return "json" not in entry.mime and bool(_STATIC_PATH.search(address.path))


def is_noise(entry: Entry) -> bool:
    if entry.kind in ("ping", "preflight", "cspviolationreport") or is_static(entry):
        return True
    if entry.kind == "document" and not entry.sender:
        return False
    address = urlsplit(entry.url)
    if _TRACKER_HOST.search(address.hostname or "") and address.hostname != urlsplit(entry.page).hostname:
        return True
    return entry.size <= _RECEIPT_BYTES and bool(_TRACKER_PATH.search(address.path))
