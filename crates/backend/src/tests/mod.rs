//! Whole calls to an app that lives in memory, on a clock that only waiting moves.

mod aiming;
mod settling;
mod stage;
