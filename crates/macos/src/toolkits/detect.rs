//! Choosing an app's toolkit.

use glovebox_backend::Identity;

use super::appkit::AppKit;
use super::catalyst::Catalyst;
use super::chromium::Chromium;
use super::electron::Electron;
use super::game::Game;
use super::remote::Remote;
use super::toolkit::{AppFiles, Toolkit};
use crate::system::bundle;

/// The first that recognises an app is its toolkit. Electron holds Chromium, so it comes before it.
const KNOWN: [&dyn Toolkit; 5] = [&Remote, &Game, &Electron, &Chromium, &Catalyst];

pub fn detect(app: &Identity) -> &'static dyn Toolkit {
    let files =
        AppFiles { id: &app.id.to_lowercase(), bundle: bundle::containing(&app.executable) };
    KNOWN.into_iter().find(|toolkit| toolkit.recognizes(&files)).unwrap_or(&AppKit)
}
