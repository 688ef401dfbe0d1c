//! Markdown as a tree with source positions, which the panel, the form and snapshots all draw.
//!
//! HTML in the Markdown stays text in the tree, so a surface has nothing to sanitise.

mod code;
mod diff;
mod images;
mod parser;
mod tree;
mod word_diff;

pub(crate) use self::diff::classify as classify_diff;
pub use self::images::{image_paths, move_in, move_in_question, url_encoded};
pub(crate) use self::parser::DIALECT;
pub use self::parser::{parse, parse_with_image_ids};
pub use self::tree::{
    Alignment, Block, BlockKind, Code, CodeLine, DiffLineKind, FenceBody, FencedBlock, Image,
    ImageSource, Inline, LineRange, ListItem, Position, Table, TableRow,
};
pub use self::word_diff::changed_words;
