//! Markdown as a tree with source positions, which the panel, the form and snapshots all draw.
//!
//! HTML in the Markdown stays text in the tree, so a surface has nothing to sanitise.

mod code;
mod definitions;
mod diff;
mod images;
mod marks;
mod parser;
mod short_text;
mod table_pipes;
mod tree;
mod unfenced;
mod word_diff;

pub(crate) use self::diff::classify as classify_diff;
pub use self::images::{NewPath, image_paths_in, move_in, url_encoded};
pub(crate) use self::parser::DIALECT;
pub use self::parser::{parse, parse_with_image_ids};
pub use self::short_text::{styled, unstyled};
pub use self::tree::{
    Alignment, Block, BlockKind, Code, CodeLine, DiffLineKind, FenceBody, FencedBlock, Image,
    ImageSource, Inline, LineRange, ListItem, Position, Table, TableRow,
};
pub use self::word_diff::changed_words;
