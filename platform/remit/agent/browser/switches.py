"""How Chromium is set up, so that it is quick, silent, and has no way out but the proxy."""

import os
from pathlib import Path

PREFERENCES = {
    "net": {"network_prediction_options": 2},  # a prefetch is not shown to the guard
    "webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
    "plugins": {"always_open_pdf_externally": True},
    "credentials_enable_service": False,
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "profile": {"password_manager_leak_detection": False},
    "safebrowsing": {"enabled": False},
}
# These send requests from the browser's own processes, where the guard cannot see them.
_UNSEEN = "Reporting,NetworkErrorLogging,Prerender2,FedCm,WebPayments,ServiceWorkerAutoPreload,HttpsUpgrades"
_UNUSED = (
    "Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PaintHolding,LensOverlay,"
    "PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton"
)
_FIXED = (
    "--remote-debugging-pipe",  # the guard's line. Chromium exits when it closes, so it cannot outlive its parent
    "--remote-debugging-port=0",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    f"--disable-features={_UNSEEN},{_UNUSED}",
    "--disable-blink-features=BackgroundFetch",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-field-trial-config",
    "--disable-back-forward-cache",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-popup-blocking",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--no-startup-window",  # its own first navigation would race with ours
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--window-size=1280,900",
)
_INHERITED = ("PATH", "HOME", "LANG", "LANGUAGE", "TZ", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")


def arguments(profile: Path, web_port: int, socket_port: int, key_digest: str, *, headless: bool) -> list[str]:
    web, sockets = f"socks5://127.0.0.1:{web_port}", f"socks5://127.0.0.1:{socket_port}"
    return [
        *_FIXED,
        f"--user-data-dir={profile}",
        f"--proxy-server=http={web};https={web};socks={sockets}",  # only WebSockets take the last
        f"--ignore-certificate-errors-spki-list={key_digest}",
        *(["--headless"] if headless else []),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]


def environment(folder: Path) -> dict[str, str]:
    """Remit's own variables hold keys and passwords, so Chromium gets only what it needs."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {"TMPDIR": str(folder), "XDG_CONFIG_HOME": str(folder)}
