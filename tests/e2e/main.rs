//! The built binary, driven as people and agents drive it: in pipes, in a pty and inside real pi.
//! Only the model is scripted.
#![cfg(unix)]

mod alerts;
mod assist;
mod claude_plugin;
mod commands;
mod corrections;
mod drop_in;
mod editor;
mod faults;
mod grill;
mod history;
mod hook;
mod images;
mod imports;
mod inbox;
mod install;
mod keyboard;
mod live;
mod logging;
mod manual;
mod mcp;
mod memory;
mod origin;
mod ownership;
mod person;
mod pi;
mod pi_loading;
mod pi_modes;
mod pi_reading;
mod plain;
mod released;
mod remotes;
mod reopening;
mod review;
mod rich;
mod scenarios;
mod scripts;
mod secrets;
mod settings;
mod snapshots;
mod status;
mod support;
mod terminal;
