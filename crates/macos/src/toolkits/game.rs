//! Game engines, which read only the system's own input stream, and Tk, which reads the real pointer.

use glovebox_backend::Gesture;

use super::toolkit::{AppFiles, Reason, Toolkit};

/// The starts of bundle ids, in lower case.
const IDS: &[&str] = &[
    "org.blenderfoundation.",
    "com.unity3d.",
    "com.epicgames.unreal",
    "org.godotengine.",
    "com.tcltk.",
];

#[derive(Debug)]
pub struct Game;

impl Toolkit for Game {
    fn recognizes(&self, app: &AppFiles) -> bool {
        app.id_starts_with(IDS)
            || app.has_framework("UnityPlayer.dylib")
            || app.has_framework("Tk.framework")
    }

    fn why_no_tree(&self) -> Option<&'static str> {
        Some("It draws its own controls.")
    }

    fn needs_foreground(&self, _: &Gesture) -> Option<Reason> {
        Some("it reads only the system's own input")
    }
}
