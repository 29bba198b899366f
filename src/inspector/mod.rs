//! The inspector: a window in which to watch, step through and edit a run, or to play a game.
//!
//! `session` holds the run, apart from the drawing. `app` passes it requests, and lays out the `scene`, the `tools` and
//! the `panels` from the snapshots that come back. `platform` is all that differs between a desktop and a browser.

mod app;
mod dialogs;
mod keys;
mod layout;
mod panels;
#[cfg_attr(target_arch = "wasm32", path = "platform/browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "platform/desktop.rs")]
mod platform;
mod scene;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod tools;
mod widgets;

#[cfg(not(target_arch = "wasm32"))]
pub use platform::{SMALLEST, inspect};
