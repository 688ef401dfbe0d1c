//! The built binary, driven as people and agents drive it: in pipes, in a pty and inside real pi.
//! Only the model is scripted.
#![cfg(unix)]

mod commands;
mod pi;
mod pi_modes;
mod plain;
mod settings;
mod support;
mod terminal;
