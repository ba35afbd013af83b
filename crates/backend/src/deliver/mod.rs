//! Getting one gesture or accessibility action to the app.

mod foreground;
pub mod route;
mod typist;
