//! Images, and what was entered and will not be sent.

use querent_config::keys::Action;
use querent_core::view::{Unsent, UnsentKind};
use querent_core::{Entry, Interview, Kind};

use super::page_body::{PageBody, field, pointer};
use crate::Panel;
use crate::line::{Line, Tone};
use crate::panel::{FieldPurpose, Layer, PageRow};
use crate::unsent::{file_name, shown_text};

/// After text that stands on the page, and that Enter would leave behind.
pub fn mark(is_unsent: bool) -> Line {
    Line::new(if is_unsent { "  not sent" } else { "" }, Tone::Warning)
}

pub fn line(item: &Unsent) -> Line {
    Line::new(format!("{}, not sent: ", item.label), Tone::Warning)
        .and(shown_text(item), Tone::Text)
}

/// The question's images, with those that another surface is still taking in.
pub fn write_images(panel: &Panel, Entry { response, .. }: &Entry, body: &mut PageBody) {
    for path in &response.draft.attachments {
        let name = Line::new(file_name(path), Tone::Text);
        body.extend(name.hang(Line::new("✓ ", Tone::Success), body.cells));
    }
    for upload in &response.unfinished.uploads {
        let advice = format!("  still arriving; {} removes it", panel.key_for(Action::Unsent));
        let name = Line::new(&upload.name, Tone::Text).and(advice, Tone::Muted);
        body.extend(name.hang(Line::new("… ", Tone::Warning), body.cells));
    }
}

/// The question's unsent text that has no field on its page.
pub fn write_text(panel: &mut Panel, interview: &Interview, entry: &Entry, body: &mut PageBody) {
    let (kind, is_withdrawn) = (entry.question.kind, panel.shows_as_withdrawn(interview));
    let has_words_field = matches!(kind, Kind::Text | Kind::Number | Kind::Review)
        || kind.has_choices() && entry.question.allow_other;
    let open = match &mut panel.layer {
        Layer::Typing(FieldPurpose::Earlier(..), editor) => Some((UnsentKind::Earlier, editor)),
        Layer::Typing(FieldPurpose::Path, editor) if kind != Kind::Image => {
            Some((UnsentKind::Path, editor))
        }
        _ => None,
    };
    let mut items = panel.page.position().map(|at| interview.unsent_of(at)).unwrap_or_default();
    items.retain(|item| match item.kind {
        _ if open
            .as_ref()
            .is_some_and(|(kind, editor)| (*kind, editor.text()) == (item.kind, &item.text)) =>
        {
            false
        }
        UnsentKind::Earlier | UnsentKind::Prompt => true,
        UnsentKind::Note => false,
        _ if is_withdrawn => true,
        UnsentKind::OwnWords => !has_words_field,
        UnsentKind::Path => kind != Kind::Image,
        UnsentKind::OptionText | UnsentKind::Comment | UnsentKind::Image => false,
    });
    if !items.is_empty() || open.is_some() {
        body.gap();
    }
    for item in &items {
        body.paragraph(line(item));
    }
    if let Some((_, editor)) = open {
        body.paragraph(Line::new("Written for the earlier question, not sent:", Tone::Warning));
        body.extend(field(pointer(true), "", Some(editor), "", body.cells));
    }
}

/// The list that [`Action::Unsent`] opens.
pub fn write_list(panel: &Panel, at: usize, interview: &Interview, body: &mut PageBody) {
    body.headline(Line::new("Images, and text that is not sent", Tone::Text.bold()));
    let items = panel.unsent_items(interview);
    for (index, item) in items.iter().enumerate() {
        let highlighted = index == at.min(items.len() - 1);
        let position = item.question.as_ref().and_then(|id| interview.position(id));
        let name = position.map(|at| format!(" · {}", interview.entries[at].question.shown_name()));
        let tone = if highlighted { Tone::Accent } else { Tone::Muted };
        let heading = Line::new(format!("{}{}", item.label, name.unwrap_or_default()), tone);
        let text = heading
            .shorten(body.cells.saturating_sub(2))
            .and(format!("\n{}", shown_text(item)), Tone::Text);
        body.row(
            PageRow::LayerItem(index),
            text.hang(pointer(highlighted), body.cells),
            highlighted,
        );
    }
}
