//! What the agent said before it asked, for a surface that has only a few lines for it.

use crate::Origin;
use crate::document::{self, Block, BlockKind, FenceBody, Inline};

impl Origin {
    /// What the agent said, on one line and without Markdown's marks.
    pub fn said_as_plain_text(&self) -> String {
        let mut plain = String::new();
        write_blocks(&document::parse(self.said.as_deref().unwrap_or_default()), &mut plain);
        plain.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The end of that in about `chars` characters, and whether some was left out.
    pub fn said_excerpt(&self, chars: usize) -> Option<(String, bool)> {
        let plain = Some(self.said_as_plain_text()).filter(|it| !it.is_empty())?;
        let Some((cut, _)) = plain.char_indices().nth_back(chars) else {
            return Some((plain, false));
        };
        let end = &plain[cut..];
        let from_word = end.split_once(' ').map(|it| it.1).filter(|it| it.len() > end.len() / 2);
        Some((format!("…{}", from_word.unwrap_or(end)), true))
    }
}

fn write_blocks(blocks: &[Block], plain: &mut String) {
    for block in blocks {
        // A heading or a list may end with no full stop, and would run into what follows.
        let runs_on = plain.trim_end().ends_with(char::is_alphanumeric)
            && !matches!(block.kind, BlockKind::List { .. } | BlockKind::Rule);
        *plain += if runs_on { " · " } else { " " };
        match &block.kind {
            BlockKind::Paragraph { content }
            | BlockKind::ItemText { content }
            | BlockKind::Heading { content } => *plain += &Inline::plain_text(content),
            BlockKind::Quote { blocks } => write_blocks(blocks, plain),
            BlockKind::List { items, .. } => {
                for item in items {
                    *plain += " • ";
                    write_blocks(&item.blocks, plain);
                }
            }
            BlockKind::Table(table) => {
                for cell in [&table.head].into_iter().chain(&table.rows).flat_map(|row| &row.cells)
                {
                    plain.extend([&Inline::plain_text(cell), " "]);
                }
            }
            BlockKind::Rule => {}
            BlockKind::RawHtml(code) => *plain += &code.text(),
            BlockKind::Fenced(fenced) => match &fenced.body {
                FenceBody::Markdown { blocks } => write_blocks(blocks, plain),
                FenceBody::Image(image) => *plain += &image.alt,
                FenceBody::Code(code)
                | FenceBody::Diagram(code)
                | FenceBody::Chart(code)
                | FenceBody::Markup(code) => *plain += &code.text(),
            },
        }
    }
}
