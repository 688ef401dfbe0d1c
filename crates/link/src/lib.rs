//! Answering the questions of other machines.
//!
//! The *near* side, where the person is, runs a command that starts `querent link` on the *far*
//! side, and the two speak JSON lines. The far store stays the authority. It sends every open
//! interview and every change, so the near side reads from a replica and never waits to draw.
//! Drafts go through an outbox on disk. Whatever reaches the asker, such as a submit, waits for the
//! far side's reply and is never kept for later.

mod far;
mod frames;
mod mutex;
mod near;
mod remotes;
mod update;
mod wire;

pub use crate::far::serve;
pub use crate::frames::{FrameError, FrameReader};
pub use crate::near::{
    Counts, Health, Links, Machines, Replica, StatusFiles, exec_without_terminal,
};
pub use crate::remotes::{LinkPaths, Remote, RemoteError};
