"""Firefox with a fresh profile, off the network and without its first-run pages."""

import json
from pathlib import Path

FIREFOX_ENV = {
    # Without this, a release ignores `services.settings.server`.
    "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
    "MOZ_CRASHREPORTER_DISABLE": "1",
    # Firefox reads this or the desktop's accessibility switch, once, as it starts.
    "GNOME_ACCESSIBILITY": "1",
}
FIREFOX_PREFERENCES = {
    # No name resolves, so a page has to be a file or on 127.0.0.1.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.http.speculative-parallel-limit": 0,
    "network.prefetch-next": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "browser.search.suggest.enabled": False,
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    # Updates
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.search.update": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    # Telemetry
    "app.shield.optoutstudies.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "telemetry.fog.test.localhost_port": -1,
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": False,
    # First-run pages and notices
    "browser.aboutwelcome.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "browser.translations.enable": False,
    "security.sandbox.warn_unprivileged_namespaces": False,
    "signon.rememberSignons": False,
    "signon.showAutoCompleteFooter": False,
    "termsofuse.bypassNotification": True,
}


def firefox_command(url, profile, preferences=None):
    """Makes a profile in that folder, and gives the command, which needs `FIREFOX_ENV` too.

    desktop.spawn(*firefox_command(url, tmp_path / "profile"), env=FIREFOX_ENV)
    """
    Path(profile).mkdir(parents=True, exist_ok=True)
    chosen = FIREFOX_PREFERENCES | (preferences or {})
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in chosen.items()]
    Path(profile, "user.js").write_text("".join(lines))
    return ["firefox-esr", "--profile", str(profile), url]
