//! The apps that are blocked until the person allows them. SECURITY.md shows the same list.

use glovebox_backend::Identity;

use crate::lookup::executable_name;

pub struct Group {
    pub kind: &'static str,
    /// Of a desktop entry.
    pub categories: &'static str,
    /// Desktop ids, bundle ids and executables. A final `*` stands for any ending.
    pub names: &'static str,
}

pub const GROUPS: [Group; 4] = [
    Group {
        kind: "terminal",
        categories: "TerminalEmulator",
        names: "alacritty blackbox-terminal conhost.exe cool-retro-term cosmic-term foot \
            footclient ghostty gnome-terminal* guake hyper kgx kitty koi8rxterm konsole lxterm lxterminal \
            mate-terminal mlterm ptyxis qterminal rxvt* sakura st stterm tabby terminator \
            terminology tilda tilix urxvt* uxterm warp-terminal wezterm* xfce4-terminal xterm \
            yakuake co.zeit.hyper com.apple.Terminal com.github.wez.wezterm com.googlecode.iterm2 \
            com.mitchellh.ghostty com.termius* dev.warp.* io.alacritty net.kovidgoyal.kitty \
            org.alacritty org.tabby",
    },
    Group {
        kind: "command launcher",
        categories: "",
        names: "dmenu gmrun gnome-shell krunner plasmashell rofi ulauncher xfce4-appfinder \
            com.apple.Automator com.apple.ScriptEditor2 com.apple.shortcuts com.apple.Spotlight \
            com.raycast.macos com.runningwithcrayons.Alfred*",
    },
    Group {
        kind: "password manager",
        categories: "PasswordManager Security",
        names: "1password bitwarden* enpass gcr-prompter keepass* ksshaskpass kwalletd* \
            kwalletmanager* lxpolkit pinentry* polkit-* proton-pass qtpass seahorse ssh-askpass \
            com.1password.* com.agilebits.* com.apple.keychainaccess com.apple.LocalAuthentication.* \
            com.apple.Passwords* com.apple.SecurityAgent com.bitwarden.* com.callpod.* \
            com.dashlane.* com.lastpass.* com.markmcguill.strongbox* com.nordsec.nordpass \
            in.sinew.Enpass* me.proton.pass* org.gnome.World.Secrets org.keepassxc.*",
    },
    Group {
        kind: "settings app",
        categories: "Settings DesktopSettings HardwareSettings PackageManager",
        names: "cinnamon-settings* dconf-editor gnome-control-center gnome-tweaks kcmshell* \
            lxqt-config* mate-control-center systemsettings* xfce4-settings-* \
            com.apple.accessibility.universalAccessAuthWarn com.apple.loginwindow \
            com.apple.settings.* com.apple.systempreferences* com.apple.UserNotificationCenter",
    },
];

/// What kind of blocked app this is.
pub fn kind(app: &Identity) -> Option<&'static str> {
    let own = [&app.id, executable_name(app)].map(str::to_lowercase);
    let named = |pattern: &str| {
        let pattern = pattern.to_lowercase();
        let start = pattern.strip_suffix('*');
        own.iter().any(|name| start.map_or(*name == pattern, |start| name.starts_with(start)))
    };
    let filed =
        |category: &str| app.categories.iter().any(|own| own.eq_ignore_ascii_case(category));
    let blocks = |group: &&Group| {
        group.names.split_whitespace().any(named) || group.categories.split_whitespace().any(filed)
    };
    GROUPS.iter().find(blocks).map(|group| group.kind)
}
