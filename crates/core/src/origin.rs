//! Where a call came from, for a person who reads its questions away from the agent.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde::{Deserialize, Serialize};

use crate::{limits, text};

/// It is only ever shown. It is no part of what was asked, so equal calls may differ in it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// What the agent said just before it asked. Markdown, and as untrusted as any model's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said: Option<String>,
    /// What the host calls the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pane: Option<TmuxPane>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TmuxPane {
    /// The path of its server's socket.
    pub socket: String,
    /// A later server on the same socket gives the same ids to other panes.
    pub server_pid: u32,
    /// Such as `%3`.
    pub id: String,
}

impl Origin {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Safe to show, and within the limits. Text that is blank becomes `None`.
    pub fn cleaned(&self) -> Self {
        let clean =
            |it: &Option<String>| it.as_deref().map(text::clean).filter(|it| !it.trim().is_empty());
        let short_name = |name: String| {
            let mut name = text::one_line(&name).replace('\t', " ");
            if let Some((end, _)) = name.char_indices().nth(limits::CONVERSATION_NAME_CHARS) {
                name.replace_range(end.., "…");
            }
            name
        };
        Self {
            said: clean(&self.said).map(|said| last_part(said.trim_end().trim_start_matches('\n'))),
            conversation_name: clean(&self.conversation_name).map(short_name),
            pane: self.pane.clone(),
        }
    }
}

/// The end of a long text is kept, since that is what leads up to the question.
fn last_part(said: &str) -> String {
    let Some(excess) = said.len().checked_sub(limits::SAID_BYTES).filter(|it| *it > 0) else {
        return said.to_owned();
    };
    let cut = said.ceil_char_boundary(excess);
    // A whole line is dropped, unless that would leave little.
    let line_end = said[cut..].find('\n').filter(|at| *at < limits::SAID_BYTES / 2);
    let cut = line_end.map_or(cut, |at| cut + at + 1);
    let (dropped, kept) = said.split_at(cut);
    // A cut inside a code block would turn its closing fence into an opening one.
    let fence = open_fence(dropped).map(|it| format!("{it}\n")).unwrap_or_default();
    format!("…\n\n{fence}{kept}")
}

/// The marks of the code block that this Markdown ends in.
fn open_fence(markdown: &str) -> Option<&str> {
    let probe = format!("{markdown}\nx");
    let start = Parser::new(&probe).into_offset_iter().find_map(|(event, range)| {
        let is_fenced = matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
        (is_fenced && range.end == probe.len()).then_some(range.start)
    })?;
    let block = markdown.get(start..)?;
    let marks = block.len() - block.trim_start_matches(['`', '~']).len();
    Some(&block[..marks.min(limits::NESTING)])
}
