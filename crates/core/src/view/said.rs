//! What the agent said before it asked, for a surface that has only a few lines for it.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::document::DIALECT;
use crate::{Origin, text};

impl Origin {
    /// What the agent said, on one line and without Markdown's marks.
    pub fn said_as_plain_text(&self) -> String {
        let mut plain = String::new();
        for event in Parser::new_ext(self.said.as_deref().unwrap_or_default(), DIALECT) {
            match event {
                Event::Text(words) | Event::Code(words) => plain += &words,
                Event::Html(source) | Event::InlineHtml(source) => plain += &source,
                // A heading or a list may end with no full stop, and would run into what follows.
                Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_))
                    if plain.trim_end().ends_with(char::is_alphanumeric) =>
                {
                    plain += " · "
                }
                Event::Start(Tag::Item) => plain += " • ",
                // Without its line, struck text would say the opposite.
                Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                    plain += "~~"
                }
                Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
                | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
                _ => plain.push(' '),
            }
        }
        // An entity such as `&#27;` has only now become its character.
        text::clean(&plain).split_whitespace().collect::<Vec<_>>().join(" ")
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
