//! What toolkits write to an app's output: their routine noise, and a web page's console.

use glovebox_backend::LineKind;

/// Parts of lines that say something about the desktop, and nothing about the app.
const NOISE: &[&str] = &[
    // GLib, GTK and the accessibility bridge
    "dconf-WARNING",
    "dbind-WARNING",
    "Failed to load module",
    "Theme parsing error",
    "Theme parser",
    "Theme directory",
    "Unable to acquire the address of the accessibility bus",
    "Unable to acquire session bus",
    "Cannot get portal",
    "Failed to read portal settings",
    "Locale not supported by C library",
    "Using the fallback 'C' locale",
    "atk-bridge",
    "AT-SPI:",
    "spi_atk_",
    "atk_",
    "ATK_IS_",
    "gtk_at_spi_",
    "GLib-GIO-Message",
    // Graphics and fonts
    "libEGL warning",
    "libGL error",
    "libva error",
    "MESA",
    "DRI3",
    "vkCreateInstance",
    "third_party/dawn/",
    "Fontconfig warning",
    // Qt
    "QStandardPaths:",
    "qt.accessibility.",
    "qt.qpa.xcb:",
    "qt.qpa.theme",
    "QSpiApplication",
    "AtSpiAdaptor",
    // Java
    "Picked up JAVA_TOOL_OPTIONS",
    "Picked up _JAVA_OPTIONS",
    "Picked up JDK_JAVA_OPTIONS",
    "\tat java.desktop/",
    "\tat java.base/",
    "\tat org.GNOME.Accessibility.",
    // Chromium and Firefox
    "/usr/bin/chromium: ",
    "DevTools listening on",
    "Created TensorFlow Lite",
    "[GFX1-]",
    "[Parent ",
    "[Child ",
    "chrome://",
    "resource://",
    "moz-src://",
];

pub fn classify(stream: LineKind, line: &str) -> (LineKind, String) {
    if let Some(message) = console_message(line) {
        let is_local =
            ["//localhost", "//127.0.0.1", "//[::1]"].iter().any(|it| message.contains(it));
        let is_uncaught =
            ["\"Uncaught", "JS ERROR", "[JavaScript Error"].iter().any(|it| message.contains(it));
        let kind = if is_local && is_uncaught { LineKind::PageError } else { LineKind::Stderr };
        return (kind, format!("console: {message}"));
    }
    let is_browsers_own = chromium_prefix(line).is_some_and(|(it, _)| !it.contains(":FATAL:"));
    let is_noise = is_browsers_own || NOISE.iter().any(|part| line.contains(part));
    match stream {
        LineKind::Stderr if is_noise => (LineKind::Noise, line.to_owned()),
        _ => (stream, without_glib_time(line)),
    }
}

fn console_message(line: &str) -> Option<String> {
    // Firefox: `[Child PID: Main Thread]: LEVEL/MODULE message`. Its own scripts log there too.
    if let Some((_, entry)) = line.strip_prefix("[Child ").and_then(|it| it.split_once("]: ")) {
        let (module, message) = entry.get(2..)?.split_once(' ')?;
        let is_own = ["chrome://", "resource://", "moz-src://"].iter().any(|it| line.contains(it));
        let is_wanted = module == "console" || entry.starts_with("E/PageMessages");
        return (is_wanted && !is_own).then(|| message.to_owned());
    }
    match chromium_prefix(line) {
        Some((prefix, message)) => prefix.contains(":CONSOLE").then(|| message.to_owned()),
        // WebKit, on standard output: `URL:LINE:COLUMN: CONSOLE JS ERROR message`.
        None => {
            let (place, message) = line.split_once("CONSOLE ")?;
            let has_level = message.split(' ').next()?.chars().all(|c| c.is_ascii_uppercase());
            (has_level && (place.is_empty() || place.ends_with(": ")))
                .then(|| format!("{place}{message}"))
        }
    }
}

/// `[PID:THREAD:DATE/TIME:LEVEL:SOURCE] message`, in its two parts.
fn chromium_prefix(line: &str) -> Option<(&str, &str)> {
    let (prefix, message) = line.strip_prefix('[')?.split_once("] ")?;
    let has_level = [":INFO:", ":WARNING:", ":ERROR:", ":FATAL:", ":VERBOSE"]
        .iter()
        .any(|it| prefix.contains(it));
    (has_level && prefix.starts_with(|c: char| c.is_ascii_digit())).then_some((prefix, message))
}

/// With its time of day, no warning would be a repeat of another.
fn without_glib_time(line: &str) -> String {
    let parts =
        line.split_once(" **: ").and_then(|(head, rest)| Some((head, rest.split_once(": ")?)));
    match parts {
        Some((head, (time, text)))
            if time.chars().all(|c| c.is_ascii_digit() || ":.".contains(c)) =>
        {
            format!("{head}: {text}")
        }
        _ => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_keeps_only_its_console_and_its_crashes() {
        let kind = |line: &str| classify(LineKind::Stderr, &format!("[7:9:0102/030405.6:{line}")).0;
        let uncaught = r#"INFO:CONSOLE:3] "Uncaught TypeError: x", source: http"#;
        assert_eq!(kind(&format!("{uncaught}://localhost:80/ (3)")), LineKind::PageError);
        assert_eq!(kind(&format!("{uncaught}s://example.org/ (3)")), LineKind::Stderr);
        assert_eq!(kind("ERROR:bus.cc(4)] Failed to connect"), LineKind::Noise);
        assert_eq!(kind("FATAL:zygote.cc(4)] No usable sandbox"), LineKind::Stderr);
    }

    #[test]
    fn a_warning_loses_its_time() {
        let line = "(a:1): Gtk-CRITICAL **: 07:01:02.345: gtk_box_append: failed";
        let expected = "(a:1): Gtk-CRITICAL: gtk_box_append: failed";
        assert_eq!(classify(LineKind::Stderr, line), (LineKind::Stderr, expected.into()));
    }
}
