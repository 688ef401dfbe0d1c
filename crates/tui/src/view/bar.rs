//! The top line. Its tabs go to the sidebar when they do not fit, or the interview is live.

use std::ops::Range;

use querent_config::keys::Action;
use querent_core::document::unstyled;
use querent_core::{AnswerStatus, Interview, Millis, text};

use super::marks::mark;
use super::sidebar::Sidebar;
use crate::Panel;
use crate::line::{Line, Style, Tone, width};
use crate::navigation::{self, Page};
use crate::panel::Layer;
use crate::short_names::ShortNames;

const NARROWEST_WITH_SIDEBAR: usize = 72;
/// Stands in the clock's place on every page of a correction.
const CORRECTING: &str = "correcting";

pub struct Bar {
    pub line: Line,
    pub tabs: Vec<(Range<usize>, Page)>,
    pub sidebar: Sidebar,
    pub shows_title: bool,
}

pub fn lay_out(panel: &Panel, interview: &Interview, cells: usize, now: Millis) -> Bar {
    let mut pages = navigation::pages(interview);
    let is_live = interview.is_live();
    let statuses = navigation::live_statuses(interview);
    if !pages.contains(&panel.page) {
        pages.push(panel.page);
    }
    let mut status = status(panel, interview, now);
    // The same on every page and at every time, so that tabs do not come and go.
    let countdown = if interview.expires_at().is_some() { " · 10:00 left" } else { "" };
    let elapsed = if interview.corrects().is_some() { CORRECTING } else { "10:00" };
    let room = cells.saturating_sub(width("─ 2 of 3 ·  ─") + width(elapsed) + width(countdown));
    let names = &panel.short_names;
    let widest = pages.iter().filter_map(|page| Some(names.width(page.position()?))).max();
    if is_live {
        pages = within_sight(&pages, panel).to_vec();
    }
    let is_bare = |page: &Page| match page {
        Page::Question(at) => pages.len() == 1 && interview.entries[*at].question.header.is_none(),
        Page::Summary => false,
    };
    let named = pages.iter().filter(|page| !is_bare(page));
    let tab = |page: &Page| (tab(*page, panel, interview, &statuses, names), *page);
    let mut tabs: Vec<(Line, Page)> = named.map(tab).collect();

    let mut sidebar = Sidebar::default();
    let needs_width =
        matches!(panel.layer, Layer::Expanded(_) | Layer::Assist(_)) || panel.is_reading(interview);
    let has_room = cells >= NARROWEST_WITH_SIDEBAR
        && !needs_width
        // That page already lists every question.
        && !(is_live && panel.page == Page::Summary);
    let is_wanted =
        is_live || has_room && pages.len() > 1 && panel.keys.is_bound(Action::SwitchPane);
    if is_wanted || tabs.iter().map(|(tab, _)| tab.width() + 3).sum::<usize>() > room {
        if has_room && !panel.viewport.hides_sidebar {
            sidebar =
                Sidebar::new(std::mem::take(&mut tabs), widest.unwrap_or(0), panel, interview);
        }
        tabs.retain(|(_, page)| *page == panel.page);
    }

    let border = panel.arming.border(now);
    let mut line = Line::new(border, Tone::Border);
    let mut columns = Vec::new();
    for (tab, page) in tabs {
        let start = line.width();
        let tab = tab.shorten(cells.saturating_sub(width(&status) + 7).max(4));
        line = line.and(" ", Tone::Text).join(tab).and(format!(" {border}"), Tone::Border);
        columns.push((start..line.width() - 1, page));
    }
    let title = interview.meta.title.as_deref().map(|it| text::one_line(&unstyled(it)));
    let title = title.filter(|title| line.width() + width(title) + 5 <= room);
    if let Some(title) = &title {
        status = format!("{title} · {status}");
    }
    let status = Line::new(format!(" {status} "), Tone::Muted).and(border, Tone::Border);
    let line = match cells.checked_sub(line.width() + status.width()) {
        Some(fill) => line.and(border.repeat(fill), Tone::Border).join(status),
        None => line.and(border.repeat(cells), Tone::Border),
    };
    Bar { line, tabs: columns, sidebar, shows_title: title.is_some() }
}

/// The pages that a sidebar around the current one could show, of what may be thousands.
fn within_sight<'a>(pages: &'a [Page], panel: &Panel) -> &'a [Page] {
    let reach = panel.viewport.size.map_or(pages.len(), |size| size.height);
    let current = pages.iter().position(|page| *page == panel.page).unwrap_or(0);
    &pages[current.saturating_sub(reach)..pages.len().min(current + reach + 1)]
}

/// Minutes and seconds, with hours once there are any.
pub fn clock(span: Millis) -> String {
    let seconds = span.max(0) / 1000;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

fn tab(
    page: Page,
    panel: &Panel,
    interview: &Interview,
    statuses: &[AnswerStatus],
    names: &ShortNames,
) -> Line {
    let style: Style = if page == panel.page { Tone::Accent.bold() } else { Tone::Muted.into() };
    let Page::Question(position) = page else {
        return Line::new(if interview.is_live() { "All questions" } else { "Review" }, style);
    };
    let entry = &interview.entries[position];
    let style = Style { struck: entry.response.flags.withdrawn, ..style };
    let name = Line::new(names.get(position), style);
    mark(entry, statuses.get(position).copied()).unwrap_or_default().join(name)
}

fn status(panel: &Panel, interview: &Interview, now: Millis) -> String {
    let left = interview.expires_at().map(|end| format!("{} left", clock(end - now + 999)));
    let parts = if interview.is_live() {
        let (done, all) = interview.tally();
        [Some(format!("{done} of {all} done")), None, left]
    } else {
        let asked = interview.asked();
        let place = asked.iter().position(|position| Some(*position) == panel.position());
        let place = place.filter(|_| asked.len() > 1);
        let place = place.map(|at| format!("{} of {}", at + 1, asked.len()));
        let elapsed = || clock(now - panel.opened_at);
        [place, Some(interview.corrects().map_or_else(elapsed, |_| CORRECTING.into())), left]
    };
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
