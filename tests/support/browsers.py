"""Starts Debian's own browsers, each on a scratch profile."""

from tests.support.programs import require

# Firefox calls several services by itself. With no names resolved, it reaches only our servers.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.update.enabled": False,
}


def chromium(playwright):
    return playwright.chromium.launch(executable_path=require("chromium"))


def firefox(playwright):
    """This channel speaks WebDriver BiDi, so it needs no patched build and no driver."""
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=require("firefox-esr"), firefox_user_prefs=OFFLINE
    )
