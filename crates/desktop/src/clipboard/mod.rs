//! The person's clipboard, through the programs that their system has for it.

mod copy;
mod image;

pub use self::copy::copy;
pub use self::image::{ClipboardError, read_image};
